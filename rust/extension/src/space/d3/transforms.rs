//! Between the engine's transforms and the core's.

use super::convert::to_core;
use enemy_ai_core::base::math::{flat, yaw_of};
use glam::Affine3A;
use godot::prelude::*;

pub fn to_affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(|column| to_core(column).into());
    Affine3A::from_cols(x, y, z, to_core(transform.origin).into())
}

/// The way that its -Z points, in radians.
pub fn to_yaw(basis: Basis) -> f32 {
    to_facing(basis, false)
}

/// The way that a body faces, in radians.
#[inline]
pub fn to_facing(basis: Basis, uses_model_front: bool) -> f32 {
    yaw_of(flat(to_core(basis.col_c())) * if uses_model_front { 1.0 } else { -1.0 })
}
