//! What an agent is given in a tick, beside its own state.

use crate::body::Body;
use crate::combat::AttackTokens;
use crate::config::Config;
use crate::locomotion::Trip;
use crate::nav::mesh::NavPoint;
use crate::nav::obstacles::Access;
use crate::nav::{NavView, NavWorld};
use crate::perception::{ActorRegistry, Rays, Sounds};
use crate::spatial::Crowd;
use crate::tactics::Board;
use crate::tactics::flee::{FleeGraphs, FleePlanner};

#[derive(Clone, Copy)]
pub(crate) struct TickContext<'a> {
    pub body: &'a Body,
    pub config: &'a Config,
    /// The settings for fleeing, if it can. For prey they are `config` again.
    pub flee_config: Option<&'a Config>,
    pub spot: NavPoint,
    pub access: Access,
    pub trip: Trip,
    pub delta: f32,
    pub nav: &'a NavView,
    pub flee_graphs: &'a FleeGraphs,
    pub actors: &'a ActorRegistry,
    pub crowd: &'a Crowd,
    pub tokens: &'a AttackTokens,
    pub sounds: &'a Sounds,
    pub board: &'a Board,
}

impl TickContext<'_> {
    /// Timers end within half a tick of zero, so that rounding never costs a whole one.
    #[inline]
    pub fn is_due(&self, time_left: f32) -> bool {
        time_left <= self.delta * 0.5
    }
}

/// What agents share and must use one at a time. An agent gets these in the Resolve phase, if it has asked for them.
pub(crate) struct Services<'a> {
    pub nav: &'a mut NavWorld,
    pub flee_planner: &'a mut FleePlanner,
    pub rays: &'a mut dyn Rays,
    /// The places that have been taken in this tick, which the board does not show yet.
    pub claims: &'a mut Vec<glam::Vec3>,
}
