//! Keeps a game's `MultiplayerSynchronizer` from sending to a peer that has nowhere to put the enemy yet.

use crate::support::convert::lookup;
use crate::support::scene;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::RefCell;

/// `MultiplayerSynchronizer.VISIBILITY_PROCESS_NONE`.
const NO_UPDATES: i32 = 2;

thread_local! {
    /// Each peer, with each node that it has asked for.
    static AUDIENCE: RefCell<FxHashSet<(i32, InstanceId)>> = RefCell::default();
    /// The synchronizers that wait for their peers.
    static GATED: RefCell<Vec<InstanceId>> = RefCell::default();
}

pub(super) fn set_audience(audience: Vec<(i32, InstanceId)>) {
    AUDIENCE.set(audience.into_iter().collect());
    GATED.with_borrow_mut(|gated| gated.retain(|id| id.lookup_validity()));
    GATED.with_borrow(Vec::clone).into_iter().filter_map(|id| lookup(Some(id))).for_each(update_visibility);
}

fn update_visibility(mut synchronizer: Gd<Node>) {
    if synchronizer.is_inside_tree()
        && scene::is_online(&synchronizer)
        && scene::is_authority(&synchronizer) == Some(true)
    {
        synchronizer.call("update_visibility", &[]);
    }
}

/// Returns the synchronizers among the nodes.
fn filter(
    nodes: impl Iterator<Item = Gd<Node>>,
    is_visible: impl Fn(i32) -> bool + Clone + 'static,
) -> Vec<InstanceId> {
    let synchronizers: Vec<_> = nodes.filter(|node| node.is_class("MultiplayerSynchronizer")).collect();
    for mut node in synchronizers.iter().cloned() {
        let is_visible = is_visible.clone();
        let filter = Callable::from_fn("EnemyAI.is_visible", move |peer| {
            peer.first().and_then(|peer| peer.try_to().ok()).is_some_and(&is_visible)
        });
        // Its own updates would log an error in every frame after a lost connection, so the rounds make them.
        node.set("visibility_update_mode", &NO_UPDATES.to_variant());
        node.call("add_visibility_filter", vslice![filter]);
        update_visibility(node);
    }
    synchronizers.iter().map(Gd::instance_id).collect()
}

/// The synchronizers among these nodes wait for each peer until that has the node `topic`.
pub fn gate_synchronizers(nodes: impl Iterator<Item = Gd<Node>>, topic: InstanceId) {
    let gated = filter(nodes, move |peer| {
        let is_served_here = || {
            lookup::<Node>(Some(topic))
                .is_some_and(|node| node.is_inside_tree() && scene::is_authority(&node) == Some(true))
        };
        AUDIENCE.with_borrow(|audience| audience.contains(&(peer, topic))) || !is_served_here()
    });
    GATED.with_borrow_mut(|all| all.extend(gated));
}

/// For an enemy that reaches the other peers by another way.
pub fn mute_synchronizers(nodes: impl Iterator<Item = Gd<Node>>) {
    filter(nodes, |_| false);
}
