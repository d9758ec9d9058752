//! What a node is to the addon. Lower layers ask through traits, since they may not name its class.

use crate::convert::widen;
use crate::scene;
use enemy_ai_core::ids::TargetGroupId;
use godot::prelude::*;

const VISIBILITY: &str = "_ai_visibility";

/// An `EnemyFSM` or a `FleeBrain`.
pub trait BrainNode {
    fn faction(&self) -> Option<TargetGroupId>;
}

/// The children that are of a class with this trait.
pub fn children<Trait: ?Sized + 'static>(parent: &Node) -> impl Iterator<Item = DynGd<Node, Trait>> {
    scene::children::<Node>(parent).filter_map(|child| child.try_dynify().ok())
}

/// The body that a weapon, a brain or any other part of someone stands for.
pub fn actor_behind(source: Gd<Node>) -> Option<Gd<Node3D>> {
    if source.clone().try_dynify::<dyn BrainNode>().is_ok() {
        return source.get_parent()?.try_cast().ok();
    }
    scene::ancestry(source).take(2).find_map(|node| node.try_cast().ok()).map(scene::owning_body)
}

pub fn visibility_of(node: &Node) -> f32 {
    let set = node.has_meta(VISIBILITY).then(|| node.get_meta(VISIBILITY).try_to::<f64>().ok()).flatten();
    set.filter(|visibility| (0.0..=1.0).contains(visibility)).unwrap_or(1.0) as f32
}

pub fn store_visibility(node: &mut Node, visibility: f32) {
    node.set_meta(VISIBILITY, &widen(visibility).to_variant());
}
