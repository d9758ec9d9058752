//! Where an agent belongs, and the leash that keeps it near there.

use super::patrol_route::PatrolRoute;
use crate::behavior::context::TickContext;
use crate::config::Config;
use crate::math::flat_distance;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A step that is tried against the leash, and the part of its reach that it does not count on, in metres.
const LEASH_MARGIN: f32 = 0.3;
/// A target that has moved this far since the agent gave up on it is worth another try, in metres.
const RETRY_DISTANCE: f32 = 1.0;

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Home {
    pub at: Vec3,
    pub yaw: Option<f32>,
}

/// Its patrol route if it has one, or else its home.
#[derive(Default)]
pub(crate) struct Post {
    /// It is on its way back from the end of its leash, and ignores targets.
    pub is_leashed: bool,
    pub home: Option<Home>,
    /// Where its target stood when its leash last stopped it.
    pub given_up_at: Option<Vec3>,
    pub route: PatrolRoute,
}

impl Post {
    /// Whether a point is no more than `beyond` outside the leash.
    #[inline]
    pub fn is_within_leash(&self, point: Vec3, beyond: f32, config: &Config) -> bool {
        config.hunt.leash_distance == 0.0 || {
            let from_home = self.home.map(|home| flat_distance(home.at, point));
            let distance = self.route.distance_to(point, config.roam.patrol_mode).or(from_home);
            distance.is_none_or(|distance| distance <= config.hunt.leash_distance + beyond)
        }
    }

    /// Whether one more step towards this point would take it past the end of its leash.
    pub fn is_held_back(&self, point: Vec3, context: &TickContext) -> bool {
        let next = || context.body.feet().move_towards(point, LEASH_MARGIN);
        context.config.hunt.leash_distance > 0.0 && !self.is_within_leash(next(), 0.0, context.config)
    }

    /// Whether someone who stands there could be fought without the leash running out again.
    pub fn is_worth_going(&self, point: Vec3, config: &Config) -> bool {
        config.hunt.leash_distance == 0.0
            || self.is_within_leash(point, config.combat.longest_range() - LEASH_MARGIN, config)
                && self.given_up_at.is_none_or(|at| at.distance(point) > RETRY_DISTANCE)
    }
}
