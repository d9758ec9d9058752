//! The beating that it takes before it staggers.

use crate::config::HitReaction;
use serde::{Deserialize, Serialize};

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Poise {
    lost: f32,
    returns_in: f32,
}

impl Poise {
    pub fn left(self, reaction: &HitReaction) -> f32 {
        (reaction.poise - self.lost).max(0.0)
    }

    pub(crate) fn advance(&mut self, delta: f32) {
        self.returns_in -= delta;
        if self.returns_in <= 0.0 {
            *self = Self::default();
        }
    }

    /// Returns whether this hit breaks it. It is then whole again.
    pub(crate) fn take(&mut self, damage: f32, reaction: &HitReaction) -> bool {
        *self = Self { lost: self.lost + damage, returns_in: reaction.poise_recovery_time };
        let is_broken = self.lost >= reaction.poise;
        self.lost *= f32::from(!is_broken);
        is_broken
    }
}
