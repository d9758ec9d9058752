//! The space that a flier must stay in, such as a lake.

use crate::base::math::{Bounds, at_height, flat};
use glam::{BVec3, Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum VolumeShape {
    /// Half of each side.
    Box(Vec3),
    Sphere(f32),
    /// Its radius, and half of its height.
    Cylinder(f32, f32),
}

/// The union of some shapes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlyVolume(Vec<(VolumeShape, Vec3, Quat)>);

fn nearest_in(&(shape, centre, turn): &(VolumeShape, Vec3, Quat), point: Vec3, margin: f32) -> Vec3 {
    let (local, inner) = (turn.inverse() * (point - centre), |size: f32| (size - margin).max(0.0));
    let nearest = match shape {
        VolumeShape::Box(half) => local.clamp(-half.map(inner), half.map(inner)),
        VolumeShape::Sphere(radius) => local.clamp_length_max(inner(radius)),
        VolumeShape::Cylinder(radius, half) => {
            at_height(flat(local).clamp_length_max(inner(radius)), local.y.clamp(-inner(half), inner(half)))
        }
    };
    if nearest == local { point } else { centre + turn * nearest }
}

impl FlyVolume {
    pub fn add(&mut self, shape: VolumeShape, centre: Vec3, turn: Quat) {
        self.0.push((shape, centre, turn));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.0.iter().any(|part| nearest_in(part, point, 0.0) == point)
    }

    /// Whether one of its shapes holds all of the box.
    pub(crate) fn holds(&self, bounds: &Bounds) -> bool {
        let corner = |bits: u8| {
            Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), bounds.max, bounds.min)
        };
        self.0.iter().any(|part| (0..8).map(corner).all(|point| nearest_in(part, point, 0.0) == point))
    }

    /// The nearest point that is `margin` inside it.
    pub(crate) fn nearest(&self, point: Vec3, margin: f32) -> Vec3 {
        let points = self.0.iter().map(|part| nearest_in(part, point, margin));
        points.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
    }
}
