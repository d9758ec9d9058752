//! The box of a target that an upright cylinder does not describe: a car, a gate or a house.

use crate::base::math::{Bounds, at_height, flat};
use glam::{Vec2, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// From the actor's origin.
    pub centre: Vec3,
    /// Along its own axes.
    pub half_size: Vec3,
    /// The unit direction of its own x.
    pub across: Vec2,
}

impl Footprint {
    pub fn new(centre: Vec3, half_size: Vec3, across: Vec2) -> Self {
        Self { centre, half_size, across }
    }

    /// All points here are measured from the actor's origin.
    fn to_local(self, point: Vec3) -> Vec3 {
        let offset = point - self.centre;
        at_height(Vec2::new(self.across.dot(flat(offset)), self.across.perp_dot(flat(offset))), offset.y)
    }

    /// The place inside it that is nearest to `point` and at least `inset` from its sides.
    pub(super) fn nearest_inside(&self, point: Vec3, inset: f32) -> Vec2 {
        let half = (flat(self.half_size) - inset).max(Vec2::ZERO);
        flat(self.centre) + self.across.rotate(flat(self.to_local(point)).clamp(-half, half))
    }

    /// The unit direction of the shortest way out, for a point that is inside.
    pub(super) fn way_out(&self, point: Vec3) -> Option<Vec2> {
        let local = self.to_local(point);
        let depth = self.half_size - local.abs();
        let side = if depth.x < depth.z { Vec2::X * local.x.signum() } else { Vec2::Y * local.z.signum() };
        (depth.min_element() > 0.0).then(|| self.across.rotate(side))
    }

    /// The share of the way at which a line enters it.
    pub(crate) fn entry(&self, from: Vec3, to: Vec3) -> Option<f32> {
        Bounds { min: -self.half_size, max: self.half_size }.entry(self.to_local(from), self.to_local(to))
    }
}
