//! All that an agent may read in a tick, beside its own state.

use crate::body::Body;
use crate::combat::AttackTokens;
use crate::config::Config;
use crate::locomotion::Trip;
use crate::nav::NavView;
use crate::nav::mesh::NavPoint;
use crate::perception::{ActorRegistry, Sounds};
use crate::spatial::Crowd;
use crate::tactics::flee::FleeGraphs;

#[derive(Clone, Copy)]
pub(crate) struct TickContext<'a> {
    pub body: &'a Body,
    pub config: &'a Config,
    /// The settings for fleeing, if it can. For prey they are `config` again.
    pub flee_config: Option<&'a Config>,
    pub spot: NavPoint,
    pub trip: Trip,
    pub delta: f32,
    pub nav: &'a NavView,
    pub flee_graphs: &'a FleeGraphs,
    pub actors: &'a ActorRegistry,
    pub crowd: &'a Crowd,
    pub tokens: &'a AttackTokens,
    pub sounds: &'a Sounds,
}

impl TickContext<'_> {
    /// Timers end within half a tick of zero, so that rounding never costs a whole one.
    #[inline]
    pub fn is_due(&self, time_left: f32) -> bool {
        time_left <= self.delta * 0.5
    }
}
