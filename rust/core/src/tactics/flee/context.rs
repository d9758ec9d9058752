//! What every flee strategy is told.

use crate::body::Body;
use crate::config::Config;
use crate::locomotion::Trip;
use crate::nav::NavView;
use crate::nav::mesh::NavPoint;
use crate::perception::{Actor, ActorRegistry, Threats};
use crate::spatial::Crowd;

/// A threat is taken to be as fast as the animal until it has been seen moving for this long, and
/// after that to manage at least this share of its speed.
const SIZING_UP_TIME: f32 = 0.5;
const LEAST_ASSUMED_PACE: f32 = 0.75;

/// An animal's situation in one tick.
pub(crate) struct FleeContext<'a> {
    pub body: &'a Body,
    pub spot: NavPoint,
    pub trip: Trip,
    pub config: &'a Config,
    /// An enemy that flees runs at its own speed, not at that of the rules for fleeing.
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
    pub fn assumed_speed(&self, threat: &Actor) -> f32 {
        let least_pace = match threat.moving_time < SIZING_UP_TIME {
            // Hiding is a bet that the threat does not come straight for it.
            _ if self.config.flee.hides => LEAST_ASSUMED_PACE * 0.5,
            true => 1.0,
            false => LEAST_ASSUMED_PACE,
        };
        threat.top_speed.max(self.speed * least_pace).max(0.1)
    }
}
