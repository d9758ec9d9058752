//! Whom a spawner is fair to, and paces itself by.

use super::brain::health_of;
use crate::support::convert::{actor_id, is_place, lookup, to_core};
use crate::support::scene;
use enemy_ai_core::spawn::PlayerStatus;
use godot::prelude::*;

/// Its `target`, or else the members of the group `player` in its world. The spawner must be in the tree.
pub(super) fn find(spawner: &Node3D, target: Option<InstanceId>) -> Vec<Gd<Node3D>> {
    let group = || {
        let members = spawner.get_tree().get_nodes_in_group("player");
        members.iter_shared().filter_map(|node| node.try_cast().ok()).collect()
    };
    let mut players: Vec<Gd<Node3D>> = lookup(target).map_or_else(group, |target| vec![target]);
    players.retain(|player| {
        scene::is_in_tree(player)
            && player.get_world_3d() == spawner.get_world_3d()
            && is_place(player.get_global_position())
    });
    players
}

pub(super) fn status(player: &Gd<Node3D>) -> PlayerStatus {
    PlayerStatus::new(
        actor_id(player.instance_id()),
        to_core(player.get_global_position()),
        health_of(player),
    )
}
