//! What a node is to the addon. Lower layers ask through traits, since they may not import its class.

use super::convert::widen;
use super::scene;
use enemy_ai_core::base::ids::TargetGroupId;
use godot::prelude::*;

const VISIBILITY: &str = "_ai_visibility";

/// An `EnemyFSM` or a `FleeBrain`.
pub trait BrainNode {
    fn faction(&self) -> Option<TargetGroupId>;
    fn flies(&self) -> bool;
    /// In 2D, a body that is not rotated leaves that to its brain.
    fn rotates_body(&self) -> bool;
    fn is_in_side_view(&self) -> bool;
}

impl NodeKind for dyn BrainNode {
    const CLASSES: &[&str] = &["EnemyFSM", "FleeBrain"];
}

/// A trait that some of the addon's classes have.
pub trait NodeKind: 'static {
    const CLASSES: &[&str];
}

/// Whether it is of one of these classes of the addon, or of its 2D twin.
pub fn is_any(node: &Node, classes: &[&str]) -> bool {
    let own = node.get_class();
    let own = own.chars().strip_suffix(&['2', 'D']).unwrap_or(own.chars());
    classes.iter().any(|class| class.len() == own.len() && class.chars().eq(own.iter().copied()))
}

pub fn is(node: &Node, class: &str) -> bool {
    is_any(node, &[class])
}

/// The engine is asked first, since a `try_dynify` that fails allocates its error.
pub fn cast<Kind: NodeKind + ?Sized>(node: Gd<Node>) -> Option<DynGd<Node, Kind>> {
    is_any(&node, Kind::CLASSES).then(|| node.try_dynify().ok()).flatten()
}

pub fn children<Kind: NodeKind + ?Sized>(parent: &Node) -> impl Iterator<Item = DynGd<Node, Kind>> {
    scene::children(parent).filter_map(cast)
}

pub fn visibility_of(node: &Node) -> f32 {
    let set = node.has_meta(VISIBILITY).then(|| node.get_meta(VISIBILITY).try_to::<f64>().ok()).flatten();
    set.filter(|visibility| (0.0..=1.0).contains(visibility)).unwrap_or(1.0) as f32
}

pub fn store_visibility(node: &mut Node, visibility: f32) {
    node.set_meta(VISIBILITY, &widen(visibility).to_variant());
}
