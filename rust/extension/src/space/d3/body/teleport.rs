//! Tells physics that a body was put somewhere, and did not travel there.

use crate::space::d3::hierarchy::collider_of;
use crate::support::scene;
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

/// After a body has been put somewhere far off.
pub fn arrive(mut body: Gd<Node3D>) {
    if scene::is_in_tree(&body) {
        body.reset_physics_interpolation();
        collider_of(&body).and_then(|collider| collider.try_cast().ok()).into_iter().for_each(teleport);
    }
}
