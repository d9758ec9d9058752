//! The flight of a thrown thing.

use crate::config::Attack;
use crate::math::{at_height, flat};
use crate::perception::Rays;
use glam::Vec3;

/// The heights that are tried for the middle of an arc, above its chord, as shares of that one's length.
const BULGES: [f32; 4] = [0.08, 0.2, 0.35, 0.6];
/// An arc is checked as so many straight lines.
const SEGMENTS: u32 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Throw {
    pub velocity: Vec3,
    pub time: f32,
}

/// The arcs that lead there at no more than the attack's speed, the flattest first.
pub(crate) fn throws(from: Vec3, to: Vec3, attack: &Attack) -> impl Iterator<Item = Throw> {
    let gravity = attack.projectile_gravity;
    let throw = move |bulge: f32| {
        let time = (8.0 * bulge * from.distance(to) / gravity).sqrt().max(1e-3);
        Throw { velocity: (to - from) / time + Vec3::Y * gravity * time * 0.5, time }
    };
    BULGES.into_iter().map(throw).filter(|throw| throw.velocity.length() <= attack.projectile_speed)
}

/// For a point that is out of its reach.
pub(crate) fn longest_throw(from: Vec3, to: Vec3, attack: &Attack) -> Vec3 {
    at_height(flat(to - from).normalize_or_zero(), 1.0).normalize() * attack.projectile_speed
}

pub(crate) fn clear_throw(
    from: Vec3,
    to: Vec3,
    attack: &Attack,
    mask: u32,
    rays: &mut dyn Rays,
) -> Option<Throw> {
    throws(from, to, attack).find(|throw| {
        let point = |step: u32| {
            let time = throw.time * step as f32 / SEGMENTS as f32;
            from + throw.velocity * time - Vec3::Y * attack.projectile_gravity * time * time * 0.5
        };
        (0..SEGMENTS).rev().all(|step| rays.is_clear(point(step), point(step + 1), mask))
    })
}
