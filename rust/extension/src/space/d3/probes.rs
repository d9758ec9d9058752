//! The shapes that physics is asked about. Their sizes are in metres.

use super::convert::to_engine;
use glam::Vec3;
use godot::classes::{BoxShape3D, CapsuleShape3D, Shape3D, SphereShape3D};
use godot::prelude::*;

pub(super) type Cuboid = BoxShape3D;

pub(super) fn ball(radius: f32) -> Gd<Shape3D> {
    let mut ball = SphereShape3D::new_gd();
    ball.set_radius(radius);
    ball.upcast()
}

pub(super) fn cube(side: f32) -> Gd<Shape3D> {
    let mut cube = Cuboid::new_gd();
    cube.set_size(to_engine(Vec3::splat(side)));
    cube.upcast()
}

/// It is upright.
pub(super) fn capsule(radius: f32, height: f32) -> Gd<Shape3D> {
    let mut capsule = CapsuleShape3D::new_gd();
    capsule.set_radius(radius);
    capsule.set_height(height);
    capsule.upcast()
}
