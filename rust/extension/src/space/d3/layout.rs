//! Puts the nodes of a scene back as they were.

use super::body::teleport;
use crate::space::held::Layout;
use crate::support::convert::lookup;
use crate::support::scene;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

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
