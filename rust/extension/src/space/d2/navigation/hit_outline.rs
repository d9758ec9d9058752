//! The outline of the body that a ray has met.

use crate::space::d2::convert::to_core;
use crate::space::d2::shapes::{self, Rounding};
use crate::space::rays::RayHit;
use crate::support::convert::lookup;
use enemy_ai_core::world::nav::obstacles::Outline;
use glam::Vec3;
use godot::prelude::*;

/// `None` for one that may have hollows.
pub(super) fn convex_outline(hit: &RayHit) -> Option<Outline> {
    let body = lookup::<Node2D>(hit.collider)?;
    let (pose, [outline]) =
        (body.get_global_transform(), shapes::outlines_of(&body, Rounding::Outside).try_into().ok()?);
    let ends = |point: Vector2| [to_core(pose * point) - Vec3::Y, to_core(pose * point) + Vec3::Y * 2.0];
    Outline::around(&Vec::into_iter(outline).flat_map(ends).collect::<Vec<_>>(), 0.0)
}
