//! The geometry of seeing: the cone, and the points of a body that are tried.

use super::actors::Actor;
use super::rays::Rays;
use crate::body::Body;
use crate::math::{at_height, flat, forward_of};
use glam::Vec3;

/// Beyond this distance, a shoulder alone does not give anyone away.
pub(super) const NEARBY: f32 = 15.0;

/// The first of the chest, the head and the shoulders that is in view, as an offset from the chest.
pub(super) fn visible_part(eyes: Vec3, actor: &Actor, mask: u32, rays: &mut dyn Rays) -> Option<Vec3> {
    let chest = actor.chest();
    if rays.is_clear(eyes, chest, mask) {
        return Some(Vec3::ZERO);
    }
    let head = actor.shape.point(actor.origin, 0.93) - chest;
    let shoulder = at_height(flat(chest - eyes).perp().normalize_or_zero() * actor.shape.radius * 0.7, 0.0);
    let parts = if eyes.distance(chest) <= NEARBY { 3 } else { 1 };
    [head, shoulder, -shoulder].into_iter().take(parts).find(|part| rays.is_clear(eyes, chest + *part, mask))
}

pub(crate) fn in_cone(body: &Body, point: Vec3, field_of_view: f32) -> bool {
    field_of_view >= 360.0 || {
        let offset = flat(point - body.origin);
        forward_of(body.yaw).dot(offset) >= offset.length() * (field_of_view.to_radians() * 0.5).cos()
    }
}
