//! What every flee strategy is told.

use crate::base::body::Body;
use crate::config::Config;
use crate::locomotion::Trip;
use crate::rules::targeting::Threats;
use crate::world::actors::{Actor, ActorRegistry};
use crate::world::nav::NavView;
use crate::world::nav::mesh::NavPoint;
use crate::world::nav::obstacles::Access;
use crate::world::spatial::Crowd;

/// A threat is taken to be as fast as the animal until it has been seen moving for this many seconds, and
/// after that to manage at least this share of its speed.
const SIZING_UP_TIME: f32 = 0.5;
const LEAST_ASSUMED_PACE: f32 = 0.75;
/// One that hides assumes only this share of that.
const HIDING_PACE_SHARE: f32 = 0.5;
/// Plans take everyone to be at least this fast, in metres a second.
const LEAST_SPEED: f32 = 0.1;

/// An animal's situation in one tick.
pub(crate) struct FleeContext<'a> {
    pub body: &'a Body,
    pub spot: NavPoint,
    pub access: Access,
    pub trip: Trip,
    pub config: &'a Config,
    /// An enemy that flees runs at its own speed, not at that of the config for fleeing.
    pub speed: f32,
    pub threats: &'a Threats,
    pub nearest: &'a Actor,
    pub delta: f32,
    pub nav: &'a NavView,
    pub actors: &'a ActorRegistry,
    pub crowd: &'a Crowd,
    /// Of the graph that plans are made on, once it is ready.
    pub graph_serial: Option<u32>,
}

impl FleeContext<'_> {
    /// Its own speed, as one that can be divided by.
    pub fn planning_speed(&self) -> f32 {
        self.speed.max(LEAST_SPEED)
    }

    pub fn assumed_speed(&self, threat: &Actor) -> f32 {
        let least_pace = match threat.moving_time < SIZING_UP_TIME {
            // Hiding is a bet that the threat does not come straight for it.
            _ if self.config.flee.hides => LEAST_ASSUMED_PACE * HIDING_PACE_SHARE,
            true => 1.0,
            false => LEAST_ASSUMED_PACE,
        };
        threat.top_speed.max(self.speed * least_pace).max(LEAST_SPEED)
    }
}
