//! Throws up a body that has stomped an enemy.

use super::convert::units;
use godot::classes::{CharacterBody3D, PhysicsBody3D, RigidBody3D};
use godot::prelude::*;

/// For a body that the engine gives none, in metres a second squared.
const USUAL_GRAVITY: f32 = 9.8;
// 2D: const USUAL_GRAVITY: f32 = 30.6;

pub(super) fn bounce(node: Gd<Node3D>, height: f32) {
    let Some(body) =
        node.try_cast::<PhysicsBody3D>().ok().filter(|body| body.is_inside_tree() && height > 0.0)
    else {
        return;
    };
    let gravity =
        Some(body.get_gravity().length()).filter(|gravity| *gravity > 0.0).unwrap_or(units(USUAL_GRAVITY));
    let bounced = |velocity: Vector3, up: Vector3| {
        velocity + up * ((2.0 * gravity * units(height)).sqrt() - velocity.dot(up))
    };
    match_class! { body,
        mut character @ CharacterBody3D => {
            let velocity = bounced(character.get_velocity(), character.get_up_direction());
            character.set_velocity(velocity);
        },
        mut rigid @ RigidBody3D => {
            let velocity = bounced(rigid.get_linear_velocity(), Vector3::UP);
            rigid.set_linear_velocity(velocity);
        },
    }
}
