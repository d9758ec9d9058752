//! Gets a physics body over a step that the bake calls walkable and that stops it all the same.

use godot::classes::{KinematicCollision3D, PhysicsBody3D};
use godot::prelude::*;

/// Covering less than this share of a step counts as being held up.
const LEAST_PROGRESS: f32 = 0.5;
const FIRST_TRY_TIME: f32 = 0.03;
const RETRY_TIME: f32 = 0.25;
/// A simplified outline can lead over the side of a stair, which is higher than one step.
const EXTRA_HEIGHT: f32 = 0.3;
const STEEPEST_LANDING_COSINE: f32 = 0.6;
const RISING_SPEED: f32 = 5.0;
/// Keeps the way up off the wall that the body is pressed against.
const SKIN: f32 = 0.01;

#[derive(Clone, Copy, Default)]
pub struct Clamber {
    /// The last step that was asked for, and where it started.
    asked: Vector3,
    start: Vector3,
    held_up_for: f32,
    has_tried: bool,
    /// What is left of the way up and over.
    way: Vector3,
}

impl Clamber {
    /// How far to put the body in this tick, if it is clambering. `find_way` gets a direction, and
    /// how much more than a step it may climb.
    #[inline]
    pub fn update(
        &mut self,
        at: Vector3,
        step: Vector3,
        delta: f32,
        find_way: impl FnOnce(Vector3, f32) -> Option<Vector3>,
    ) -> Option<Vector3> {
        let (asked, start) =
            (std::mem::replace(&mut self.asked, step), std::mem::replace(&mut self.start, at));
        if self.way == Vector3::ZERO {
            let pace = asked.length_squared() * LEAST_PROGRESS;
            if step == Vector3::ZERO || (at - start).dot(asked) >= pace {
                (self.held_up_for, self.has_tried) = (0.0, false);
                return None;
            }
            self.held_up_for += delta;
            if self.held_up_for < if self.has_tried { RETRY_TIME } else { FIRST_TRY_TIME } {
                return None;
            }
            let extra_height = EXTRA_HEIGHT * f32::from(self.has_tried);
            (self.held_up_for, self.has_tried) = (0.0, true);
            self.way = find_way(step.normalized_or_zero(), extra_height)?;
        }
        // One who is told to stop, or to go back, drops where it is.
        if step.dot(self.way) <= 0.0 {
            *self = Self::default();
            return None;
        }
        let rise = self.way.y.min(RISING_SPEED.max(step.length() / delta) * delta);
        let onward = Vector3::new(self.way.x, 0.0, self.way.z)
            .limit_length(Some(step.length() * f32::from(rise == self.way.y)));
        self.way -= onward + Vector3::UP * rise;
        if self.way.length_squared() < 1e-8 {
            *self = Self::default();
        }
        Some(onward + Vector3::UP * rise)
    }
}

/// The lowest way up and then ahead that ends on something to stand on.
pub fn find_way_over(
    body: &mut Gd<PhysicsBody3D>,
    ahead: Vector3,
    radius: f32,
    height: f32,
) -> Option<Vector3> {
    let (here, hit) = (body.get_global_transform(), KinematicCollision3D::new_gd());
    let mut sweep = |from: Vector3, motion: Vector3| {
        body.test_move_ex(here.translated(from), motion).collision(&hit).done()
    };
    if !sweep(Vector3::UP * SKIN, ahead * radius) || hit.get_collider().is_some_and(is_mobile) {
        return None;
    }
    let headroom = if sweep(-ahead * SKIN, Vector3::UP * height) { hit.get_travel().y } else { height };
    let mut ways = [0.2, 0.4, 0.7, 1.0].into_iter().flat_map(|share| {
        [0.15, radius, radius * 2.0].map(|reach| (Vector3::UP * headroom * share, ahead * reach))
    });
    let (up, over) = ways.find(|(up, over)| {
        up.y > SKIN
            && !sweep(*up - ahead * SKIN, *over + ahead * SKIN)
            && sweep(*up + *over, Vector3::DOWN * (up.y + height))
            && hit.get_normal().y >= STEEPEST_LANDING_COSINE
    })?;
    Some(up + over)
}

/// Another body is no step to climb.
pub fn is_mobile(other: Gd<Object>) -> bool {
    other.is_class("CharacterBody3D") || other.is_class("RigidBody3D")
}
