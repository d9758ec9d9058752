//! Keeps a game's `MultiplayerSynchronizer` from sending to a peer that has nowhere to put the enemy yet.

use crate::support::convert::lookup;
use crate::support::scene;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::RefCell;

thread_local! {
    /// Each peer, with each node that it has asked for.
    static AUDIENCE: RefCell<FxHashSet<(i32, InstanceId)>> = RefCell::default();
}

pub(super) fn set_audience(audience: Vec<(i32, InstanceId)>) {
    AUDIENCE.set(audience.into_iter().collect());
}

fn filter(synchronizers: impl Iterator<Item = Gd<Node>>, is_visible: impl Fn(i32) -> bool + Clone + 'static) {
    for mut node in synchronizers.filter(|node| node.is_class("MultiplayerSynchronizer")) {
        let is_visible = is_visible.clone();
        let filter = Callable::from_fn("EnemyAI.is_visible", move |peer| {
            peer.first().and_then(|peer| peer.try_to().ok()).is_some_and(&is_visible)
        });
        node.call("add_visibility_filter", vslice![filter]);
    }
}

/// The synchronizers among these nodes wait for each peer until that has the node `topic`.
pub fn gate_synchronizers(nodes: impl Iterator<Item = Gd<Node>>, topic: InstanceId) {
    filter(nodes, move |peer| {
        let is_served_here = || {
            lookup::<Node>(Some(topic))
                .is_some_and(|node| node.is_inside_tree() && scene::is_authority(&node) == Some(true))
        };
        AUDIENCE.with_borrow(|audience| audience.contains(&(peer, topic))) || !is_served_here()
    });
}

/// For an enemy that reaches the other peers by another way.
pub fn mute_synchronizers(nodes: impl Iterator<Item = Gd<Node>>) {
    filter(nodes, |_| false);
}
