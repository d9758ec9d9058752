//! Tells physics that a body was put somewhere, and did not travel there.

use crate::space::d3::hierarchy::collider_of;
use crate::space::d3::transforms::to_yaw;
use crate::support::convert::to_engine;
use crate::support::scene;
use enemy_ai_core::base::math::yaw_between;
use glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

/// A kinematic body would travel from its old place in one step, and trigger the areas there.
/// A static one is simply put down.
pub fn teleport(body: Gd<PhysicsBody3D>) {
    let mut server = PhysicsServer3D::singleton();
    let (rid, mode) = (body.get_rid(), server.body_get_mode(body.get_rid()));
    if body.is_inside_tree() {
        server.body_set_mode(rid, BodyMode::STATIC);
        server.body_set_state(rid, BodyState::TRANSFORM, &body.get_global_transform().to_variant());
        server.body_set_mode(rid, mode);
    }
}

/// Keeps its scale. Unless it `jumps`, physics and interpolation take it to have travelled there.
pub fn put(mut body: Gd<Node3D>, origin: Vec3, yaw: f32, jumps: bool) {
    if !body.is_inside_tree() {
        return;
    }
    let now = body.get_global_transform();
    let turn = yaw - to_yaw(now.basis);
    if !jumps && now.origin == to_engine(origin) && yaw_between(0.0, turn).abs() < 1e-3 {
        return;
    }
    let turned = Basis::from_axis_angle(Vector3::UP, turn) * now.basis;
    let basis = if turned.is_finite() { turned } else { Basis::from_axis_angle(Vector3::UP, yaw) };
    body.set_global_transform(Transform3D::new(basis, to_engine(origin)));
    if jumps && scene::is_in_tree(&body) {
        body.reset_physics_interpolation();
        if let Some(collider) = collider_of(&body).and_then(|collider| collider.try_cast().ok()) {
            teleport(collider);
        }
    }
}
