//! Between the engine's vectors and lengths and the core's. In 3D they are the same.

pub use crate::support::convert::{is_place, to_core, to_engine};
use glam::Vec3;
use godot::prelude::*;

pub const IS_FLAT: bool = false;
/// The engine's units in a metre, for limits and defaults that no setting may change.
pub const USUAL_UNITS: f32 = 1.0;

#[inline]
pub fn metres(length: f32) -> f32 {
    length
}

#[inline]
pub fn units(metres: f32) -> f32 {
    metres
}

/// A point that a game's ray or blast starts or ends at.
#[inline]
pub fn to_aim(point: Vector3) -> Vec3 {
    to_core(point)
}

/// Where a line meets a floor that physics does not know of.
#[inline]
pub(super) fn floor_between(_: Vec3, _: Vec3) -> Option<Vec3> {
    None
}

/// For a point that physics has found on a line.
#[inline]
pub(super) fn point_on(_: [Vec3; 2], point: Vector3) -> Vec3 {
    to_core(point)
}

#[inline]
pub(super) fn to_normal(normal: Vector3) -> Vec3 {
    to_core(normal)
}

/// The unit direction that a node points in, or zero.
pub fn ahead_of(pose: Transform3D) -> Vec3 {
    to_core(-pose.basis.col_c()).normalize_or_zero()
}

/// The corners of a box round a node.
pub(super) fn box_corners(transform: Transform3D, size: Vector3) -> [Vec3; 8] {
    std::array::from_fn(|index| to_core(transform * Aabb::new(size * -0.5, size).get_corner(index)))
}
