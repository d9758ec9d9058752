//! Finding a body, its collider and its parts.

use crate::support::scene::{ancestry, children, descendants};
use godot::classes::{CollisionObject3D, PhysicsBody3D};
use godot::prelude::*;

/// The node itself, and each parent that it moves with below `root`.
#[cfg(d3)]
pub fn chain_below(node: Gd<Node3D>, root: &Gd<Node3D>) -> impl Iterator<Item = Gd<Node3D>> {
    ancestry(node).map_while(|node| node.try_cast().ok()).take_while(move |node| node != root)
}

/// The moving body that a weapon, a hurt box or a brain belongs to, or else the node itself.
pub fn owning_body(node: Gd<Node3D>) -> Gd<Node3D> {
    let mut bodies = ancestry(node.clone()).filter_map(|node| node.try_cast::<PhysicsBody3D>().ok());
    bodies
        .find(|body| !body.is_class("PhysicalBone3D"))
        .filter(|body| !body.is_class("StaticBody3D"))
        .map_or(node, Gd::upcast)
}

/// A body's own collider or, for a plain node, the first one under it.
pub fn collider_of(body: &Gd<Node3D>) -> Option<Gd<CollisionObject3D>> {
    body.clone().try_cast().ok().or_else(|| children::<PhysicsBody3D>(body).next().map(Gd::upcast))
}

/// The physics bodies in a scene, its root among them.
pub fn colliders_in(root: &Gd<Node3D>) -> Vec<Rid> {
    let bodies = descendants::<PhysicsBody3D>(root).into_iter().chain(root.clone().try_cast().ok());
    bodies.map(|body| body.get_rid()).collect()
}

pub fn let_through(body: &Gd<Node3D>, other: Gd<Node3D>, passes: bool) -> Option<()> {
    let other = owning_body(other).try_cast::<PhysicsBody3D>().ok()?;
    let own = collider_of(body)?.try_cast::<PhysicsBody3D>().ok()?;
    for (mut body, other) in [(own.clone(), other.clone()), (other, own)] {
        if passes {
            body.add_collision_exception_with(&other)
        } else {
            body.remove_collision_exception_with(&other)
        }
    }
    Some(())
}
