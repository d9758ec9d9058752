//! Finds the floor that belongs to a point in space.

use super::triangles::{NavMesh, NavPoint};
use crate::math::flat;
use glam::{Vec2, Vec3};

/// A default bake floats this far above the real floor, in metres.
const BAKE_LIFT: f32 = 0.5;
/// The metres sideways that a metre counts as, to a floor above the feet and to one below.
const ABOVE_WEIGHT: f32 = 2.0;
const BELOW_WEIGHT: f32 = 0.5;
/// A point is kept this many metres inside its triangle, and more by this share of its coordinates.
const SKIN: f32 = 1e-3;
const SKIN_SHARE: f32 = 1e-6;
/// In a sharp corner it is moved this many times as far.
const CORNER_SKINS: f32 = 10.0;

/// How unlikely it is that feet stand on a floor at this offset from them. Someone in mid-jump
/// belongs to the floor below, and someone under a bridge does not belong to the bridge.
#[inline]
fn mismatch(offset: Vec3) -> f32 {
    let vertical =
        if offset.y > 0.0 { (offset.y - BAKE_LIFT).max(0.0) * ABOVE_WEIGHT } else { offset.y * BELOW_WEIGHT };
    flat(offset).length_squared() + vertical * vertical
}

impl NavMesh {
    pub fn locate(&self, feet: Vec3, layers: u32) -> Option<NavPoint> {
        self.locate_among(feet, |triangle| self.triangle(triangle).layers & layers != 0)
    }

    pub fn locate_among(&self, feet: Vec3, accept: impl Fn(u32) -> bool) -> Option<NavPoint> {
        let score = |index| {
            accept(index).then(|| {
                let triangle = self.triangle(index);
                mismatch(triangle.surface_at(triangle.nearest(flat(feet))) - feet)
            })
        };
        let (triangle, _) =
            self.tree.best(f32::MAX, |bounds| mismatch(bounds.nearest(feet) - feet), score)?;
        Some(self.spot_inside(triangle, flat(feet)))
    }

    /// By plain distance, as the navigation server joins a link.
    pub(super) fn nearest_within(&self, point: Vec3, radius: f32) -> Option<NavPoint> {
        let score = |index| {
            let triangle = self.triangle(index);
            // On a slope the nearest point lies along the normal, not straight below.
            let above = point.y - triangle.heights[0] - triangle.slope.dot(flat(point) - triangle.corners[0]);
            let foot = flat(point) + triangle.slope * above / (1.0 + triangle.slope.length_squared());
            Some(triangle.surface_at(triangle.nearest(foot)).distance_squared(point))
        };
        let (triangle, _) =
            self.tree.best(radius * radius, |bounds| bounds.nearest(point).distance_squared(point), score)?;
        Some(self.spot_inside(triangle, flat(point)))
    }

    /// The nearest point of a triangle, kept off its edges so that rounding cannot lose it.
    pub fn spot_inside(&self, index: u32, point: Vec2) -> NavPoint {
        let triangle = self.triangle(index);
        let skin = SKIN + point.abs().max_element() * SKIN_SHARE;
        let mut at = triangle.nearest(point);
        for edge in 0..3 {
            let start = triangle.corners[edge];
            let inward = (triangle.corners[(edge + 1) % 3] - start).perp().normalize_or_zero();
            at += inward * (skin - inward.dot(at - start)).max(0.0);
        }
        if !triangle.contains(at) {
            // In a sharp corner, stepping off one edge steps over the other.
            at = triangle.nearest(point).move_towards(triangle.centre(), skin * CORNER_SKINS);
        }
        NavPoint { triangle: index, at: triangle.surface_at(at) }
    }
}
