//! What a body that physics moves is standing on.

use crate::space::d3::convert::to_engine;
use crate::space::rays::Rays;
use crate::support::convert::lookup;
use glam::Vec3;
use godot::classes::{PhysicsBody3D, PhysicsDirectBodyState3D, PhysicsServer3D};
use godot::prelude::*;

/// Ground that cannot move is looked at this seldom, in ticks.
const CHECK_TICKS: u8 = 12;
/// It is looked for this far above and below the feet, in metres.
const REACH: f32 = 0.6;

#[derive(Clone, Copy, Default)]
pub struct Support {
    pub velocity: Vector3,
    /// It is a platform or another body, even if it is at rest now.
    pub is_mobile: bool,
    /// The last look found nothing.
    pub is_missing: bool,
    until_check: u8,
}

impl Support {
    /// Returns the ground, if it has looked and found some.
    #[inline]
    pub fn update(&mut self, feet: Vec3, mask: u32, rays: &mut dyn Rays) -> Option<Vec3> {
        self.until_check = self.until_check.saturating_sub(1);
        if self.until_check > 0 && !self.is_mobile {
            return None;
        }
        let hit = rays.hit([feet + Vec3::Y * REACH, feet - Vec3::Y * REACH], mask);
        // Uneven intervals keep bodies that started together from looking in the same tick.
        *self = Self {
            is_missing: hit.is_none(),
            until_check: CHECK_TICKS - (feet.x.to_bits() % 3) as u8,
            ..Self::default()
        };
        let hit = hit?;
        let Some(ground) = lookup::<PhysicsBody3D>(hit.collider) else { return Some(hit.point) };
        if let Some(state) = PhysicsServer3D::singleton().body_get_direct_state(hit.body) {
            let state: Gd<PhysicsDirectBodyState3D> = state;
            self.velocity =
                state.get_velocity_at_local_position(to_engine(hit.point) - state.get_transform().origin);
        }
        self.is_mobile = self.velocity != Vector3::ZERO
            || ground.is_class("AnimatableBody3D")
            || !ground.is_class("StaticBody3D");
        Some(hit.point)
    }
}
