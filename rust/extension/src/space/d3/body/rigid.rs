//! Moves a `RigidBody3D` by its velocity.

use godot::classes::RigidBody3D;
use godot::prelude::*;

/// Anything steeper than about 53 degrees is a wall.
const WALL_COSINE: f32 = 0.6;
/// A surface is minded from this far, since physics leaves a gap before it.
const FEELER: f32 = 0.03;

/// Pushing straight into a slope or a wall would lose the speed to friction, so it goes along them.
pub fn drive(body: &mut Gd<RigidBody3D>, wanted: Vector3, platform: Vector3, turn: f32, delta: f32) {
    let own = body.get_linear_velocity();
    let motion = wanted * delta + wanted.normalized_or_zero() * FEELER;
    let hit =
        (wanted != Vector3::ZERO).then(|| body.move_and_collide_ex(motion).test_only(true).done()).flatten();
    let is_pushable = |other: Gd<Object>| other.is_class("RigidBody3D");
    let normal = hit.filter(|hit| !hit.get_collider().is_some_and(is_pushable)).map(|hit| hit.get_normal());
    let velocity = match normal.filter(|normal| normal.dot(wanted) < -0.02 * wanted.length()) {
        Some(slope) if slope.y >= WALL_COSINE => {
            (wanted - Vector3::UP * (slope.dot(wanted) / slope.y)).limit_length(Some(wanted.length()))
        }
        Some(wall) => {
            let away = Vector3::new(wall.x, 0.0, wall.z).normalized_or_zero();
            wanted - away * away.dot(wanted) + Vector3::UP * own.y
        }
        None => wanted + Vector3::UP * own.y,
    };
    body.set_linear_velocity(velocity + Vector3::new(platform.x, 0.0, platform.z));
    body.set_angular_velocity(Vector3::UP * (turn / delta));
}
