//! Placing an instance of a scene, and putting its nodes back as they were.

use super::body::teleport;
use crate::space::held::{Layout, SceneRoot};
use crate::support::convert::{lookup, to_engine};
use crate::support::scene;
use glam::Vec3;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

pub(super) struct SceneRoot3D {
    node: Gd<Node3D>,
    /// As its scene has it.
    basis: Basis,
}

impl SceneRoot3D {
    pub fn new(mut node: Gd<Node3D>) -> Self {
        node.set_as_top_level(true);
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

pub(super) struct Layout3D {
    poses: Vec<(InstanceId, Transform3D, bool)>,
    layers: Vec<(InstanceId, u32, u32)>,
}

impl Layout3D {
    pub fn of(root: &Gd<Node3D>) -> Self {
        let nodes: Vec<Gd<Node3D>> = scene::descendants(root).into_iter().chain([root.clone()]).collect();
        let colliders = nodes.iter().filter_map(|node| node.clone().try_cast::<CollisionObject3D>().ok());
        Self {
            poses: nodes
                .iter()
                .map(|node| (node.instance_id(), node.get_transform(), node.is_visible()))
                .collect(),
            layers: colliders
                .map(|node| (node.instance_id(), node.get_collision_layer(), node.get_collision_mask()))
                .collect(),
        }
    }
}

impl Layout for Layout3D {
    fn restore(&self) {
        for (id, transform, visible) in &self.poses {
            if let Some(mut node) = lookup::<Node3D>(Some(*id)) {
                node.set_transform(*transform);
                node.set_visible(*visible);
            }
        }
        for (id, layer, mask) in &self.layers {
            if let Some(mut collider) = lookup::<CollisionObject3D>(Some(*id)) {
                collider.set_collision_layer(*layer);
                collider.set_collision_mask(*mask);
            }
        }
    }

    fn teleport_bodies(&self) {
        self.layers.iter().filter_map(|layers| lookup(Some(layers.0))).for_each(teleport);
    }
}
