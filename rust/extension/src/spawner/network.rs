//! Working with a `MultiplayerSpawner` whose `spawn_path` is the spawner.

use super::EnemySpawner;
use crate::convert::lookup;
use crate::pawn::Pawn;
use crate::scene;
use godot::prelude::*;

const IS_WATCHED: &str = "_ai_watches_arrivals";

impl EnemySpawner {
    /// What it spawned before this peer joined a game would stand in for the authority's enemies.
    pub(super) fn check_authority(this: &mut Gd<Self>) {
        let Some(thinks) = this.is_inside_tree().then(|| scene::is_authority(this)).flatten() else { return };
        if std::mem::replace(&mut this.bind_mut().is_puppet, !thinks) || thinks {
            return;
        }
        this.bind_mut().call_off();
        let is_anothers = |id: &InstanceId| {
            lookup::<Node>(Some(*id))
                .is_some_and(|root| root.is_inside_tree() && scene::is_authority(&root) == Some(false))
        };
        let present = this.bind().stock.in_world();
        for id in present.into_iter().filter(is_anothers) {
            this.is_instance_valid().then(|| Self::take_back(this, id));
        }
    }
}

/// Enemies are top level, so their `position` is global. Their copies on other peers must be too,
/// before that position is applied.
pub(super) fn watch_arrivals(mut spawner: Gd<Node>) {
    let connections = spawner.get_signal_connection_list("child_entered_tree");
    if connections.iter_shared().any(|connection| {
        connection.get("callable").is_some_and(|callable| callable.stringify().contains(IS_WATCHED))
    }) {
        return;
    }
    let on_arrival = Callable::from_fn(IS_WATCHED, |arguments| {
        let child = arguments.first().and_then(|child| child.try_to::<Gd<Node3D>>().ok());
        if let Some(mut child) =
            child.filter(|child| !child.is_set_as_top_level() && scene::is_authority(child) == Some(false))
            && child.get_owner().is_none()
            && scene::descendants(&child).into_iter().any(|node| Pawn::of(node).is_some())
        {
            child.set_as_top_level(true);
        }
    });
    spawner.connect("child_entered_tree", &on_arrival);
}

/// Replication waits for `ready` from a node that enters, which a reused one would never send.
pub(super) fn add_reused(parent: &mut Gd<Node3D>, root: &mut Gd<Node3D>) {
    let listeners = |root: &Gd<Node3D>| {
        if root.has_connections("ready") { root.get_signal_connection_list("ready").len() } else { 0 }
    };
    let before = listeners(root);
    parent.add_child(&*root);
    if scene::is_in_tree(root) && listeners(root) > before {
        root.emit_signal("ready", &[]);
    }
}
