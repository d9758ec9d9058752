//! Placing an instance of a scene.

use super::body::{self, Pivot};
use super::convert::{AIM_HEIGHT, to_engine, units};
use super::stages;
use crate::space::held::SceneRoot;
use enemy_ai_core::base::math::at_height;
use glam::{Vec2, Vec3};
use godot::prelude::*;

/// What is thrown is drawn this share of its height further up the screen.
const SHOWN_HEIGHT: f32 = 0.5;

/// From now on it ignores its parent's place.
pub(super) fn detach(node: &mut Gd<Node2D>) {
    node.set_as_top_level(true);
    stages::keep_on_stage(node);
}

/// For a scene that has this transform, and is a metre large.
pub(super) fn laid_out(own: Transform2D, at: Vec3, ahead: Vec2, size: f32) -> Transform2D {
    let [x, y] = [ahead, ahead.perp()].map(|axis| to_engine(at_height(axis * size, 0.0)) / units(1.0));
    Transform2D::from_cols(x, y, to_engine(at)) * Transform2D { origin: Vector2::ZERO, ..own }
}

pub(super) struct SceneRoot2D {
    node: Gd<Node2D>,
    /// As its scene has it.
    transform: Transform2D,
}

impl SceneRoot2D {
    pub fn new(mut node: Gd<Node2D>) -> Self {
        detach(&mut node);
        Self { transform: Transform2D { origin: Vector2::ZERO, ..node.get_transform() }, node }
    }
}

fn on_screen(vector: Vec3, height: f32) -> Vector2 {
    to_engine(vector) + Vector2::UP * units(height * SHOWN_HEIGHT)
}

impl SceneRoot for SceneRoot2D {
    fn put(&mut self, at: Vec3) {
        if self.node.is_instance_valid() {
            self.node.set_position(on_screen(at, (at.y - AIM_HEIGHT).max(0.0)));
        }
    }

    fn point(&mut self, direction: Vec3) {
        if self.node.is_instance_valid() {
            let origin = self.node.get_position();
            self.node.set_transform(Transform2D {
                origin,
                ..self.transform.rotated(on_screen(direction, direction.y).angle())
            });
        }
    }

    fn stand(&mut self, origin: Vec3, yaw: f32) {
        if self.node.is_instance_valid() {
            let (mut pivot, mut transform) = (Pivot::under(&self.node), self.transform);
            pivot.turn(&mut transform, yaw);
            transform.origin = to_engine(origin) - transform.basis_xform(body::centre(&self.node));
            self.node.set_transform(transform);
        }
    }
}
