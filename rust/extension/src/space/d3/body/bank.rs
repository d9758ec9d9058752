//! Leans a flier into its turns.

use crate::space::d3::transforms::to_facing;
use enemy_ai_core::base::math::forward_of;
use glam::Vec2;
use godot::prelude::*;

/// In radians for each metre a second squared, and at the most.
const LEAN: f32 = 0.07;
const STEEPEST: f32 = 0.7;
/// In seconds.
const SMOOTHING_TIME: f32 = 0.15;

#[derive(Default)]
pub struct Bank {
    velocity: Vec2,
    roll: f32,
}

impl Bank {
    /// The basis with this tick's roll in place of the last.
    pub fn lean(&mut self, basis: Basis, velocity: Vec2, delta: f32) -> Basis {
        let yaw = to_facing(basis, false);
        let sideways =
            (velocity - std::mem::replace(&mut self.velocity, velocity)).dot(forward_of(yaw).perp()) / delta;
        self.roll +=
            ((-sideways * LEAN).clamp(-STEEPEST, STEEPEST) - self.roll) * (delta / SMOOTHING_TIME).min(1.0);
        self.roll *= f32::from(self.roll.abs() > 1e-3);
        upright(basis, self.roll)
    }
}

pub fn upright(basis: Basis, roll: f32) -> Basis {
    let turn = Basis::from_euler(EulerOrder::YXZ, Vector3::new(0.0, to_facing(basis, false), roll));
    turn * Basis::from_scale(basis.get_scale())
}
