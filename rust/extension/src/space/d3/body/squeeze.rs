//! A long body in a tight bend, where a real animal would curve its back.

use crate::space::d3::convert::to_core;
use crate::space::rays::Rays;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::at_height;
use enemy_ai_core::locomotion::Step;
use glam::Vec2;
use godot::prelude::*;

/// It lasts for this many times the body's radius of walking.
const RADII: f32 = 2.0;
/// The way ahead is checked at this share of its height.
const CHECKED_HEIGHT: f32 = 0.4;

#[derive(Default)]
pub struct Squeeze {
    /// In metres.
    length_left: f32,
}

impl Squeeze {
    /// Whether this step is taken without physics. Its middle still stops at walls.
    #[inline]
    pub fn update(&mut self, step: &Step, shape: &Shape, mask: u32, delta: f32, rays: &mut dyn Rays) -> bool {
        if step.became_stuck && shape.overhang > 0.0 {
            self.length_left = shape.radius * RADII;
        }
        if self.length_left <= 0.0 {
            return false;
        }
        let from = step.feet + at_height(-step.velocity * delta, shape.height * CHECKED_HEIGHT);
        let ahead =
            at_height(step.velocity.normalize_or_zero() * shape.half_width() + step.velocity * delta, 0.0);
        let goes_on = step.velocity != Vec2::ZERO && rays.is_clear(from, from + ahead, mask);
        self.length_left = if goes_on { self.length_left - step.velocity.length() * delta } else { 0.0 };
        goes_on
    }
}

/// Physics frees a body that has turned its ends into two walls by any way out, also one through a third.
#[cold]
pub fn keep_on_its_side(
    body: &mut Gd<Node3D>,
    start: Vector3,
    shape: &Shape,
    mask: u32,
    rays: &mut dyn Rays,
) {
    let middle = |origin: Vector3| shape.point(to_core(origin), CHECKED_HEIGHT);
    if body.is_instance_valid() && !rays.is_clear(middle(start), middle(body.get_global_position()), mask) {
        body.set_global_position(start);
    }
}
