//! Moves a `CharacterBody3D` by physics. Motion tests are most of an enemy's cost, so each tick
//! makes as few as the ground allows.

use super::clamber;
use crate::space::d3::convert::to_engine;
use enemy_ai_core::base::math::at_height;
use enemy_ai_core::locomotion::{Footing, Step};
use godot::classes::CharacterBody3D;
use godot::classes::character_body_3d::MotionMode;
use godot::prelude::*;

/// A body on still, level ground gets a full slide after at least this many ticks, in case its
/// floor has changed.
const FULL_SLIDE_TICKS: u8 = 5;
/// A default bake calls a kerb of up to about this height walkable.
const STEP_HEIGHT: f32 = 0.5;
/// Being moved further than this beyond its step is a real push, which the body keeps.
const LARGEST_NUDGE: f32 = 0.005;
/// More than a character that serves as a lift would rise in a tick.
const LARGEST_LIFT: f32 = 0.2;

#[derive(Clone, Copy, Default)]
pub struct Slider {
    /// Ticks for which the floor that the last full slide found is trusted.
    pub trusted_ticks: u8,
}

impl Slider {
    pub fn apply(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        start: Vector3,
        step: &Step,
        radius: f32,
        delta: f32,
    ) {
        let has_slid = self.slide(body, step, radius, delta);
        if has_slid && body.is_instance_valid() && is_lifted_by_another(body, start) {
            body.set_velocity(to_engine(at_height(step.velocity, 0.0)));
            return body.set_global_position(start + to_engine(at_height(step.velocity * delta, 0.0)));
        }
        if step.velocity == glam::Vec2::ZERO || !body.is_instance_valid() {
            return;
        }
        // Physics nudges a body out of its collision margin on top of the move that was asked for.
        let end = body.get_global_position();
        let travel = (end - start) * Vector3::new(1.0, 0.0, 1.0);
        let excess = travel.length() - step.velocity.length() * delta;
        if (5e-5..LARGEST_NUDGE).contains(&excess) && body.get_platform_velocity() == Vector3::ZERO {
            body.set_global_position(end - travel.normalized_or_zero() * excess);
        }
    }

    /// Returns whether it made a full slide.
    fn slide(&mut self, body: &mut Gd<CharacterBody3D>, step: &Step, radius: f32, delta: f32) -> bool {
        let (own, wanted) = (body.get_velocity(), to_engine(at_height(step.velocity, 0.0)));
        let mut share = 1.0;
        if self.trusted_ticks > 0
            && own.y == 0.0
            && (step.footing == Footing::Level || wanted == Vector3::ZERO)
        {
            self.trusted_ticks -= 1;
            if own != wanted {
                body.set_velocity(wanted);
            }
            // One motion test, where a slide makes a second to snap to the floor.
            let Some(hit) =
                (wanted != Vector3::ZERO).then(|| body.move_and_collide(wanted * delta)).flatten()
            else {
                return false;
            };
            share = (hit.get_remainder().length() / (wanted.length() * delta)).min(1.0);
        }
        let fall = match body.get_motion_mode() {
            // With no gravity, the rise of a ramp would go on for ever.
            MotionMode::FLOATING => 0.0,
            _ if body.is_on_floor() => own.y,
            _ => own.y + body.get_gravity().y * delta,
        };
        body.set_velocity(wanted * share + Vector3::UP * fall);
        body.move_and_slide();
        let (on_floor, on_wall) = (body.is_on_floor(), body.is_on_wall());
        let is_plain_going = wanted == Vector3::ZERO || !on_wall && body.get_floor_normal().y > 0.9999;
        let is_steady = on_floor && is_plain_going && body.get_platform_velocity() == Vector3::ZERO;
        // Uneven intervals keep bodies that started together from sliding in the same tick.
        let interval = FULL_SLIDE_TICKS + (step.feet.x.to_bits() % 7) as u8;
        self.trusted_ticks = if is_steady { interval - 1 } else { 0 };
        if on_wall
            && on_floor
            && step.may_climb
            && body.get_position_delta().dot(wanted) < 0.7 * share * wanted.length_squared() * delta
        {
            climb(body, wanted.normalized_or_zero() * radius, wanted * share * delta);
        }
        true
    }
}

/// Two bodies that overlap would each ride up on the other, faster and faster.
fn is_lifted_by_another(body: &mut Gd<CharacterBody3D>, start: Vector3) -> bool {
    body.get_global_position().y - start.y > LARGEST_LIFT
        && (0..body.get_slide_collision_count()).filter_map(|index| body.get_slide_collision(index)).any(
            |hit| {
                hit.get_normal().y.abs() > 0.5
                    && hit.get_collider().is_some_and(|other| other.is_class("CharacterBody3D"))
            },
        )
}

/// Lifts the body onto a kerb that stops it, if there is floor within `reach` beyond.
fn climb(body: &mut Gd<CharacterBody3D>, reach: Vector3, stride: Vector3) {
    let stopper = body.get_last_slide_collision().and_then(|hit| hit.get_collider());
    if reach == Vector3::ZERO || stopper.is_some_and(clamber::is_mobile) {
        return;
    }
    let (start, up) = (body.get_global_transform(), Vector3::UP * STEP_HEIGHT);
    let landing = godot::classes::KinematicCollision3D::new_gd();
    let is_kerb = !body.test_move(start.translated(up), reach)
        && body.test_move_ex(start.translated(up + reach), -up).collision(&landing).done()
        && landing.get_angle() <= body.get_floor_max_angle();
    if is_kerb {
        let rise = (STEP_HEIGHT + landing.get_travel().y + 0.01).max(0.0);
        let covered = body.get_position_delta().length();
        body.move_and_collide(Vector3::UP * rise);
        body.move_and_collide(stride.limit_length(Some((stride.length() - covered).max(0.0))));
    }
}
