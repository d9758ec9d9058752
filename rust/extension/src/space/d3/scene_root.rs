//! Placing an instance of a scene.

use super::convert::to_engine;
use crate::space::held::SceneRoot;
use enemy_ai_core::base::math::at_height;
use glam::{Vec2, Vec3};
use godot::prelude::*;

/// From now on it ignores its parent's place.
pub(super) fn detach(node: &mut Gd<Node3D>) {
    node.set_as_top_level(true);
}

/// For a scene that has this transform, and is a metre large.
pub(super) fn laid_out(own: Transform3D, at: Vec3, ahead: Vec2, size: f32) -> Transform3D {
    Transform3D::new(Basis::looking_at(to_engine(at_height(ahead, 0.0))) * own.basis * size, to_engine(at))
}

pub(super) struct SceneRoot3D {
    node: Gd<Node3D>,
    /// As its scene has it.
    basis: Basis,
}

impl SceneRoot3D {
    pub fn new(mut node: Gd<Node3D>) -> Self {
        detach(&mut node);
        Self { basis: node.get_basis(), node }
    }
}

impl SceneRoot for SceneRoot3D {
    fn put(&mut self, at: Vec3) {
        if self.node.is_instance_valid() {
            self.node.set_position(to_engine(at));
        }
    }

    fn point(&mut self, direction: Vec3) {
        let up = if direction.y.abs() > 0.99 { Vector3::BACK } else { Vector3::UP };
        if self.node.is_instance_valid() {
            let facing = Transform3D::IDENTITY.looking_at_ex(to_engine(direction)).up(up).done().basis;
            self.node.set_basis(facing * self.basis);
        }
    }

    fn stand(&mut self, origin: Vec3, yaw: f32) {
        if self.node.is_instance_valid() {
            let basis = Basis::from_axis_angle(Vector3::UP, yaw) * self.basis;
            self.node.set_transform(Transform3D::new(basis, to_engine(origin)));
        }
    }
}
