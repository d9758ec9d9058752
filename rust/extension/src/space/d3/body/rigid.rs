//! Moves a `RigidBody3D` by its velocity.

use godot::classes::RigidBody3D;
use godot::prelude::*;

/// Anything steeper than about 53 degrees is a wall.
const WALL_COSINE: f32 = 0.6;
/// A surface is minded from this far, since physics leaves a gap before it.
const FEELER: f32 = 0.03;

/// A body's motion up and down.
#[derive(Clone, Copy, Default)]
pub struct Fall {
    /// Upward, as of the last tick.
    speed: f32,
    /// It was driven up a slope in the last tick.
    has_climbed: bool,
}

impl Fall {
    /// Its velocity. The engine gives a `custom_integrator` no gravity, so this adds what the body's script has not.
    pub fn add_gravity(&mut self, body: &Gd<RigidBody3D>, delta: f32) -> Vector3 {
        let mut velocity = body.get_linear_velocity();
        if body.is_using_custom_integrator() {
            let pull = body.get_gravity().y * delta;
            velocity.y += pull - (velocity.y - self.speed).clamp(pull.min(0.0), 0.0);
            self.speed = velocity.y;
        }
        velocity
    }
}

/// Pushing straight into a slope or a wall would lose the speed to friction, so it goes along them.
pub fn drive(
    body: &mut Gd<RigidBody3D>,
    fall: &mut Fall,
    [wanted, platform]: [Vector3; 2],
    turn: f32,
    delta: f32,
) {
    let mut own = fall.add_gravity(body, delta);
    // The speed of a climb would launch it at the top.
    if std::mem::take(&mut fall.has_climbed) {
        own.y = own.y.min(0.0);
    }
    let motion = wanted * delta + wanted.normalized_or_zero() * FEELER;
    let hit =
        (wanted != Vector3::ZERO).then(|| body.move_and_collide_ex(motion).test_only(true).done()).flatten();
    let is_pushable = |other: Gd<Object>| other.is_class("RigidBody3D");
    let normal = hit.filter(|hit| !hit.get_collider().is_some_and(is_pushable)).map(|hit| hit.get_normal());
    let velocity = match normal.filter(|normal| normal.dot(wanted) < -0.02 * wanted.length()) {
        Some(slope) if slope.y >= WALL_COSINE => {
            fall.has_climbed = true;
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
