//! What it takes to make a used enemy like new.

use super::brain::{Condition, SpawnedBrain};
use super::host::Host;
use crate::space::{Layout, Spatial};
use crate::support::registry;
use crate::support::scene;
use godot::prelude::*;

/// The scene as it was just after its first `_ready`.
pub(super) struct InitialState {
    layout: Box<dyn Layout>,
    spawners: Vec<InstanceId>,
    groups: Array<StringName>,
    condition: Condition,
}

impl InitialState {
    pub fn of(root: &Spatial, brain: &SpawnedBrain) -> Self {
        let nodes = scene::descendants::<Node>(root).into_iter().chain([root.node()]);
        Self {
            layout: root.space().layout(root),
            spawners: nodes
                .filter(|node| registry::is(node, "EnemySpawner"))
                .map(|node| node.instance_id())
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
        self.layout.teleport_bodies();
        self.spawners.iter().for_each(|spawner| host.reset_nested(*spawner));
    }

    pub fn restore(&self, root: &mut Spatial, brain: &SpawnedBrain) {
        self.condition.restore(brain);
        root.rewind_animations();
        self.layout.restore();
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
