//! Actors as saves and other peers name them: a node by its path, and a member by its horde's path and its id.

use crate::space::{self, actor_node};
use crate::support::convert::{actor_id, lookup};
use crate::support::paths;
use enemy_ai_core::base::ids::{ActorId, EnemyId, HordeId};
use godot::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Scenes are also instantiated on other threads.
fn hordes() -> MutexGuard<'static, Vec<(HordeId, InstanceId)>> {
    static HORDES: Mutex<Vec<(HordeId, InstanceId)>> = Mutex::new(Vec::new());
    HORDES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add_horde(id: HordeId, node: InstanceId) {
    hordes().push((id, node));
}

pub fn remove_horde(id: HordeId) {
    hordes().retain(|known| known.0 != id);
}

pub fn horde_node(id: HordeId) -> Option<Gd<Node>> {
    let node = hordes().iter().find(|known| known.0 == id).map(|known| known.1);
    lookup(node)
}

/// For a member, its horde.
pub fn node_of(id: ActorId) -> Option<Gd<Node>> {
    HordeId::of(id).map_or_else(|| actor_node(id).map(Gd::from), |(horde, _)| horde_node(horde))
}

pub fn name_of(from: &Node, id: ActorId) -> Option<String> {
    let path = paths::between(from, &node_of(id)?)?;
    Some(HordeId::of(id).map(|(_, enemy)| format!("{path}:{}", enemy.0)).unwrap_or(path))
}

pub fn find(from: &Node, name: &str) -> Option<ActorId> {
    let Some((path, enemy)) = name.split_once(':') else {
        return space::follow_path(from, name).map(|node| actor_id(node.instance_id()));
    };
    let (node, enemy) = (paths::follow(from, path)?.instance_id(), EnemyId(enemy.parse().ok()?));
    hordes().iter().find(|known| known.1 == node).map(|known| known.0.actor(enemy))
}
