//! What it takes to make a used enemy like new.

use super::brain::{Condition, SpawnedBrain};
use super::host::Host;
use crate::space::d3::body;
use crate::support::convert::lookup;
use crate::support::scene;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

/// The scene as it was just after its first `_ready`.
pub(super) struct InitialState {
    poses: Vec<(InstanceId, Transform3D, bool)>,
    layers: Vec<(InstanceId, u32, u32)>,
    spawners: Vec<InstanceId>,
    groups: Array<StringName>,
    condition: Condition,
}

impl InitialState {
    pub fn of(root: &Gd<Node3D>, brain: &SpawnedBrain) -> Self {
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
            spawners: nodes
                .iter()
                .filter(|node| node.is_class("EnemySpawner"))
                .map(Gd::instance_id)
                .collect(),
            groups: root
                .get_groups()
                .iter_shared()
                .filter(|group| Some(group) != brain.faction_group().as_ref())
                .collect(),
            condition: Condition::of(brain),
        }
    }

    /// The part of [`Self::restore`] that has to wait until it is back in the tree.
    pub fn resume(&self, host: &dyn Host) {
        self.layers.iter().filter_map(|layers| lookup(Some(layers.0))).for_each(body::teleport);
        self.spawners.iter().for_each(|spawner| host.reset_nested(*spawner));
    }

    pub fn restore(&self, root: &mut Gd<Node3D>, brain: &SpawnedBrain) {
        self.condition.restore(brain);
        body::rewind_animations(root);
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
        let is_the_engines = |group: &StringName| group.begins_with("_");
        for group in root
            .get_groups()
            .iter_shared()
            .filter(|group| !self.groups.contains(group) && !is_the_engines(group))
        {
            root.remove_from_group(&group);
        }
        self.groups
            .iter_shared()
            .filter(|group| !is_the_engines(group))
            .for_each(|group| root.add_to_group(&group));
    }
}
