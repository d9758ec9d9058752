//! Finds out which space a node is in.

use super::d2::Space2D;
use super::d3::Space3D;
use super::interface::{Space, Spatial, World};
use crate::support::convert::{actor_instance, lookup};
use crate::support::registry::BrainNode;
use crate::support::{paths, registry, scene};
use enemy_ai_core::base::ids::ActorId;
use glam::Vec3;
use godot::prelude::*;

const SPACES: &[&dyn Space] = &[&Space3D, &Space2D];

/// `None` if it has no place.
impl World {
    /// The members of the group `player` that are in it.
    pub fn players(self) -> impl Iterator<Item = Spatial> {
        let members =
            crate::support::scene::tree().map(|tree| tree.get_nodes_in_group("player")).unwrap_or_default();
        (0..members.len())
            .filter_map(move |index| of(members.at(index)))
            .filter(move |it| it.world() == Some(self))
    }
}

pub fn of(node: Gd<Node>) -> Option<Spatial> {
    Some(Spatial { space: *SPACES.iter().find(|space| space.contains(&node))?, node })
}

/// `None` if it has been freed, or has no place.
pub fn find(id: Option<InstanceId>) -> Option<Spatial> {
    of(lookup(id)?)
}

/// The node behind an id, unless it has been freed.
pub fn actor_node(id: ActorId) -> Option<Spatial> {
    find(actor_instance(id))
}

/// The body that a weapon, a brain or any other part of someone stands for. A horde is nobody.
pub fn actor_behind(source: Gd<Node>) -> Option<Spatial> {
    if registry::is(&source, "EnemyHorde") {
        return None;
    }
    if registry::cast::<dyn BrainNode>(source.clone()).is_some() {
        return of(source.get_parent()?);
    }
    Some(scene::ancestry(source).take(2).find_map(of)?.owning_body())
}

pub fn follow_path(from: &Node, path: &str) -> Option<Spatial> {
    of(paths::follow(from, path)?)
}

/// `None` if the scene is broken, or its root has no place in this space.
pub fn instantiate(scene: &Gd<PackedScene>, space: &'static dyn Space) -> Option<Spatial> {
    let root = instantiate_anywhere(scene)?;
    if root.space == space {
        Some(root)
    } else {
        root.node.free();
        None
    }
}

/// A point or a direction of any space.
pub fn read_vector(value: &Variant) -> Option<Vec3> {
    Some(read_place(value)?.1)
}

/// With the space whose kind of vector it is.
pub fn read_place(value: &Variant) -> Option<(&'static dyn Space, Vec3)> {
    SPACES.iter().find_map(|space| Some((*space, space.read_vector(value)?)))
}

/// `None` as for [`instantiate`], in whichever space the root is.
pub fn instantiate_anywhere(scene: &Gd<PackedScene>) -> Option<Spatial> {
    let node = scene::instantiate::<Node>(scene)?;
    of(node.clone()).ok_or_else(|| node.free()).ok()
}
