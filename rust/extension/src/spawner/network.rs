//! Working with a `MultiplayerSpawner` whose `spawn_path` is the spawner.

use super::brain::contains_brain;
use crate::space;
use crate::support::convert::lookup;
use crate::support::scene;
use godot::prelude::*;

const IS_WATCHED: &str = "_ai_watches_arrivals";

/// Whether another peer is the authority of this node.
pub(super) fn is_remote(node: InstanceId) -> bool {
    lookup::<Node>(Some(node))
        .is_some_and(|node| node.is_inside_tree() && scene::is_authority(&node) == Some(false))
}

/// Enemies are top level, so their `position` is global. Their copies on other peers must be too,
/// before that position is applied.
pub fn watch_arrivals(mut spawner: Gd<Node>) {
    let connections = spawner.get_signal_connection_list("child_entered_tree");
    if connections.iter_shared().any(|connection| {
        connection.get("callable").is_some_and(|callable| callable.stringify().contains(IS_WATCHED))
    }) {
        return;
    }
    let on_arrival = Callable::from_fn(IS_WATCHED, |arguments| {
        let child = arguments.first().and_then(|child| space::of(child.try_to().ok()?));
        if let Some(child) =
            child.filter(|child| !child.is_top_level() && scene::is_authority(child) == Some(false))
            && child.get_owner().is_none()
            && contains_brain(&child)
        {
            child.space().make_top_level(&child);
        }
    });
    spawner.connect("child_entered_tree", &on_arrival);
}

/// Replication waits for `ready` from a node that enters, which a reused one would never send.
pub(super) fn add_reused(parent: &mut Gd<Node>, root: &mut Gd<Node>) {
    let listeners = |root: &Gd<Node>| {
        if root.has_connections("ready") { root.get_signal_connection_list("ready").len() } else { 0 }
    };
    let before = listeners(root);
    parent.add_child(&*root);
    if scene::is_in_tree(root) && listeners(root) > before {
        root.signals().ready().emit();
    }
}
