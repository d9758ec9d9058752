//! What a member's neighbours know of where it is going.

use crate::base::ids::ActorId;
use crate::world::actors::ActorRegistry;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Each part of a direction is kept in so many steps.
const STEPS: f32 = 7.0;

/// It fits two bytes, since a crowd is limited by the memory that it touches.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Course {
    /// Four bits for each part.
    facing: u8,
    /// A number for the goal, and in the lowest bit whether it veers.
    goal: u8,
}

impl Course {
    /// Two crowds whose goals have one number jam when they meet. So actors are counted, and only places are hashed.
    pub(super) fn towards(goal: ActorId, actors: &ActorRegistry) -> Self {
        let hash = || (goal.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57) as u32;
        Self { facing: 0, goal: (actors.ordinal(goal).unwrap_or_else(hash) << 1) as u8 }
    }

    #[inline]
    pub(super) fn with(self, facing: Vec2, veers: bool) -> Self {
        let [x, y] = (facing * STEPS + 8.5).as_u8vec2().to_array();
        Self { facing: x << 4 | y, goal: self.goal & !1 | u8::from(veers) }
    }

    /// Zero for one that has never moved.
    #[inline]
    pub(super) fn facing(self) -> Vec2 {
        let parts = Vec2::new(f32::from(self.facing >> 4), f32::from(self.facing & 15));
        (parts - 8.0) * f32::from(self.facing != 0) * STEPS.recip()
    }

    /// It turns aside for a crowd that comes the other way.
    #[inline]
    pub(super) fn veers(self) -> bool {
        self.goal & 1 == 1
    }

    #[inline]
    pub(super) fn has_goal_of(self, other: Self) -> bool {
        self.goal >> 1 == other.goal >> 1
    }
}
