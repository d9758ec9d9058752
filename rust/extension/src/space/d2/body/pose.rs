//! Where a node is, and which way it faces. A physics body is where the middle of its shapes is.

use super::pivot::Pivot;
use super::shape::centre;
use super::teleport::arrive;
use crate::space::d2::convert::{to_core, to_engine, units};
use crate::space::held::Tracker;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::yaw_between;
use glam::Vec3;
use godot::prelude::*;
use std::cell::Cell;

/// A tracker looks for the middle again after this many ticks.
const MEASURE_TICKS: u8 = 30;

pub fn origin(node: &Gd<Node2D>) -> Vec3 {
    to_core(node.get_global_transform() * centre(node))
}

pub fn set_origin(node: &mut Gd<Node2D>, origin: Vec3) {
    let offset = node.get_global_transform().basis_xform(centre(node));
    node.set_global_position(to_engine(origin) - offset);
}

pub fn facing(node: &Gd<Node2D>, _uses_model_front: bool) -> f32 {
    Pivot::of(node).yaw(&node.get_global_transform())
}

pub fn right(node: &Gd<Node2D>) -> Vec3 {
    to_core(node.get_global_transform().a)
}

pub fn height_within(_node: Gd<Node2D>, _root: &Gd<Node2D>) -> f32 {
    0.0
}

pub fn pivot(body: &Gd<Node2D>) -> Gd<Node2D> {
    Pivot::of(body).brain.unwrap_or(body.clone())
}

/// The size and the position, on the body's pivot, of a box that reaches so far ahead.
pub fn reach_box(
    body: &Gd<Node2D>,
    shape: &Shape,
    reach: f32,
    _uses_model_front: bool,
) -> (Vector2, Vector2) {
    let size = Vector2::new(units(reach), units(shape.half_width() * 2.0)) / body.get_global_scale().abs();
    (size, Vector2::RIGHT * size.x * 0.5)
}

/// Keeps its scale. Unless it `jumps`, physics and interpolation take it to have travelled there.
pub fn put(mut body: Gd<Node2D>, origin: Vec3, yaw: f32, jumps: bool) {
    if !body.is_inside_tree() {
        return;
    }
    let (mut pivot, before) = (Pivot::of(&body), body.get_global_transform());
    let mut transform = if before.is_finite() { before } else { Transform2D::IDENTITY };
    if yaw_between(pivot.yaw(&transform), yaw).abs() >= 1e-4 {
        pivot.turn(&mut transform, yaw);
    }
    transform.origin = to_engine(origin) - transform.basis_xform(centre(&body));
    if jumps || transform != before {
        place(&mut body, transform, &before);
        jumps.then(|| arrive(body));
    }
}

/// A scale of -1 does not survive being set as part of a transform, so only what has changed is.
#[inline]
pub(super) fn place(body: &mut Gd<Node2D>, transform: Transform2D, before: &Transform2D) {
    if (transform.a, transform.b) == (before.a, before.b) {
        body.set_global_position(transform.origin)
    } else {
        body.set_global_transform(transform)
    }
}

struct Tracker2D {
    node: Gd<Node2D>,
    /// With the ticks until it is measured again.
    centre: Cell<(Vector2, u8)>,
}

pub fn tracker(node: Gd<Node2D>) -> Box<dyn Tracker> {
    Box::new(Tracker2D { node, centre: Cell::default() })
}

impl Tracker for Tracker2D {
    fn origin(&self) -> Option<Vec3> {
        let node: &Node2D = &self.node;
        node.is_inside_tree().then(|| {
            self.centre.update(|(known, ticks)| {
                ticks
                    .checked_sub(1)
                    .map_or_else(|| (centre(&self.node), MEASURE_TICKS), |ticks| (known, ticks))
            });
            to_core(node.get_global_transform() * self.centre.get().0)
        })
    }
}
