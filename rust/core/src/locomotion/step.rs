//! What locomotion answers: the next step, and how the trip is going.

use crate::base::math::{forward_of, yaw_between, yaw_of};
use crate::config::Motion;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A shorter offset gives no direction to face, in square metres.
const LEAST_FACING_SQUARED: f32 = 1e-4;
/// A smaller turn is not made, in radians.
const LEAST_TURN: f32 = 1e-3;

/// Why a body is moving or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Progress {
    #[default]
    Resting,
    AwaitingRoute,
    Moving,
    /// Waiting behind others.
    Queueing,
    Arrived,
    CrossingLink,
    /// As near as it can get.
    Unreachable,
    Stuck,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Trip {
    pub goal: Vec3,
    pub progress: Progress,
}

impl Trip {
    /// Whether there is no point in going on towards this goal.
    pub fn has_ended_at(&self, goal: Vec3) -> bool {
        self.goal == goal
            && matches!(self.progress, Progress::Arrived | Progress::Unreachable | Progress::Stuck)
    }

    pub fn outcome(&self) -> &'static str {
        match self.progress {
            Progress::Unreachable => "the destination cannot be reached",
            Progress::Stuck => "got stuck on the way",
            _ => "arrived",
        }
    }
}

/// What the body should do in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub velocity: Vec2,
    /// Where that leads. The height is that of the navmesh, which may float above the ground.
    pub feet: Vec3,
    pub yaw: f32,
    pub footing: Footing,
    /// False off the navmesh, where nothing says what is walkable, and while it is being pushed.
    pub may_climb: bool,
    pub became_stuck: bool,
    /// It sets off across a link in the next tick.
    pub reached_link: bool,
}

impl Step {
    /// For a body that a spot holds off the floor.
    pub(crate) fn held_at((feet, wanted_yaw): (Vec3, f32), yaw: f32, motion: &Motion, delta: f32) -> Self {
        Self {
            velocity: Vec2::ZERO,
            feet,
            yaw: turned(yaw, forward_of(wanted_yaw), motion, delta),
            footing: Footing::InAir,
            may_climb: false,
            became_stuck: false,
            reached_link: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Footing {
    /// There is no navmesh to give a height, so it is unchanged.
    Unknown,
    Level,
    Sloping,
    /// Crossing a link, or on a spot. The body goes exactly to the step's feet, whatever moves it otherwise.
    InAir,
    /// The game has taken over a link, and the body must be left alone.
    HandedOver,
    /// The body goes exactly to the step's feet, unless the game moves it.
    Flying,
}

pub(super) fn turned(yaw: f32, facing: Vec2, motion: &Motion, delta: f32) -> f32 {
    if facing.length_squared() < LEAST_FACING_SQUARED {
        return yaw;
    }
    let turn = yaw_between(yaw, yaw_of(facing));
    let most = if motion.turn_speed > 0.0 { motion.turn_speed.to_radians() * delta } else { f32::MAX };
    if turn.abs() < LEAST_TURN { yaw } else { yaw_between(0.0, yaw + turn.clamp(-most, most)) }
}
