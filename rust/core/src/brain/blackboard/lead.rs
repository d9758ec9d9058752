//! A place that is worth a look.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub at: Vec3,
    /// The unit direction in which the target was going, or zero.
    pub heading: Vec2,
    pub is_hot: bool,
}

impl Lead {
    pub fn place(at: Vec3) -> Self {
        Self { at, heading: Vec2::ZERO, is_hot: false }
    }

    /// It runs there.
    pub fn urgent(at: Vec3) -> Self {
        Self { is_hot: true, ..Self::place(at) }
    }

    pub fn trail(at: Vec3, velocity: Vec2) -> Self {
        Self { at, heading: velocity.normalize_or_zero(), is_hot: true }
    }
}
