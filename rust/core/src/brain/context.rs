//! What a brain is given when it thinks, beside its own state.

use super::map::MapView;
use super::scenery::Scenery;
use crate::base::body::Body;
use crate::config::Config;
use crate::locomotion::Trip;
use crate::rules::attack::AttackTokens;
use crate::world::actors::ActorRegistry;
use crate::world::nav::NavView;
use crate::world::nav::mesh::NavPoint;
use crate::world::nav::obstacles::Access;

use crate::tactics::Board;
use crate::tactics::flee::FleeGraphs;
use crate::world::sounds::Sounds;
use crate::world::spatial::Crowd;

/// What all enemies read, and none changes, during a tick.
#[derive(Clone, Copy)]
pub(crate) struct WorldView<'a> {
    pub delta: f32,
    /// How often a walker looks ahead for solids, in seconds, and how often one who closes in on its target.
    pub feel_intervals: [f32; 2],
    pub actors: &'a ActorRegistry,
    pub crowd: &'a Crowd,
    pub tokens: &'a AttackTokens,
    pub sounds: &'a Sounds,
    pub board: &'a Board,
    pub scenery: &'a Scenery,
}

#[derive(Clone, Copy)]
pub(crate) struct TickContext<'a> {
    pub body: &'a Body,
    pub config: &'a Config,
    /// The settings for fleeing, if it can. For prey they are `config` again.
    pub flee_config: Option<&'a Config>,
    pub spot: NavPoint,
    pub access: Access,
    pub trip: Trip,
    /// The physics layers that stop its body.
    pub collision_mask: u32,
    /// The seconds since it last thought.
    pub delta: f32,
    pub nav: &'a NavView,
    pub flee_graphs: &'a FleeGraphs,
    pub actors: &'a ActorRegistry,
    pub crowd: &'a Crowd,
    pub tokens: &'a AttackTokens,
    pub sounds: &'a Sounds,
    pub board: &'a Board,
    pub scenery: &'a Scenery,
}

impl<'a> TickContext<'a> {
    /// For one who cannot flee, and thinks in every tick.
    #[inline]
    pub fn new(
        body: &'a Body,
        config: &'a Config,
        (spot, access, trip): (NavPoint, Access, Trip),
        map: &'a MapView,
        world: &WorldView<'a>,
    ) -> Self {
        let WorldView { delta, actors, crowd, tokens, sounds, board, scenery, .. } = *world;
        let (nav, flee_graphs) = (map.floor(&config.motion), &map.flee_graphs);
        Self {
            body,
            config,
            flee_config: None,
            spot,
            access,
            trip,
            collision_mask: 1,
            delta,
            nav,
            flee_graphs,
            actors,
            crowd,
            tokens,
            sounds,
            board,
            scenery,
        }
    }

    /// Timers end within half a tick of zero, so that rounding never costs a whole one.
    #[inline]
    pub fn is_due(&self, time_left: f32) -> bool {
        time_left <= self.delta * 0.5
    }
}
