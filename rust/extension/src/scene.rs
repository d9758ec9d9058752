//! Finding things in someone else's scene tree.

use godot::classes::{CollisionObject3D, Engine, PhysicsBody3D};
use godot::prelude::*;

/// The classes are tools, for the sake of warnings and help, but nothing thinks in the editor.
pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn children<T: Inherits<Node>>(parent: &Node) -> impl Iterator<Item = Gd<T>> {
    (0..parent.get_child_count()).filter_map(|index| parent.get_child(index)?.try_cast().ok())
}

/// Nearest first.
pub fn descendants<T: Inherits<Node>>(root: &Node) -> Vec<Gd<T>> {
    let mut all: Vec<Gd<Node>> = children(root).collect();
    let mut next = 0;
    while let Some(node) = all.get(next).cloned() {
        all.extend(children::<Node>(&node));
        next += 1;
    }
    all.into_iter().filter_map(|node| node.try_cast().ok()).collect()
}

/// The moving body that a weapon, a hurt box or a brain belongs to, or else the node itself.
pub fn owning_body(node: Gd<Node3D>) -> Gd<Node3D> {
    let ancestry = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
    let mut bodies = ancestry.filter_map(|node| node.try_cast::<PhysicsBody3D>().ok());
    bodies.next().filter(|body| !body.is_class("StaticBody3D")).map_or(node, Gd::upcast)
}

/// A body's own collider or, for a plain node, the first one under it.
pub fn collider_of(body: &Gd<Node3D>) -> Option<Gd<CollisionObject3D>> {
    body.clone().try_cast().ok().or_else(|| children::<PhysicsBody3D>(body).next().map(Gd::upcast))
}

pub fn is_in_tree<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree()
}

/// Frees a node that no tree would.
pub fn free_orphan(node: Gd<Node3D>) {
    if node.is_instance_valid() && node.get_parent().is_none() {
        node.free();
    }
}
