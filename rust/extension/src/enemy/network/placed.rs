//! Multiplayer for an enemy that each peer has in its own copy of the level. The game's synchronizer carries its
//! state. What that cannot tell is that the authority has freed it.

use super::replication;
use crate::enemy::view::NodeView;
use crate::network::{self, Topic};
use crate::support::registry;
use crate::support::scene;
use enemy_ai_core::config::Role;
use godot::prelude::*;
use std::rc::{Rc, Weak};

/// A spawner's enemy is at most so many nodes below that.
const DEEPEST_BODY: usize = 4;

struct Presence(Weak<NodeView>);

impl Topic for Presence {
    fn start_over(&self, authority_has_it: bool) {
        // One who joins from a running level would otherwise think on until its next routine look.
        let view = self.0.upgrade().filter(|view| view.check_remote());
        view.filter(|_| !authority_has_it).iter().for_each(replication::show_absence);
    }
}

/// Those beside the brain, unless a spawner or a horde has made it, here or on another peer.
fn synchronizers(view: &NodeView) -> Vec<Gd<Node>> {
    let Some(body) = view.body().filter(|_| view.links().membership.is_none()) else { return Vec::new() };
    let mut found: Vec<Gd<Node>> =
        scene::children(&body).filter(|node: &Gd<Node>| node.is_class("MultiplayerSynchronizer")).collect();
    let makes_enemies = |node: Gd<Node>| registry::is_any(&node, &["EnemySpawner", "EnemyHorde"]);
    if !found.is_empty() && scene::ancestry(body.node()).take(DEEPEST_BODY).any(makes_enemies) {
        found.clear();
    }
    found
}

/// As it enters the tree, before its synchronizer can send. One that a script has added may reach the other peers
/// through a `MultiplayerSpawner`, and so cannot wait for them to have it.
pub fn gate(view: &NodeView) {
    let is_of_a_level = |node: &Gd<Node>| {
        let root =
            node.get("root_path").try_to::<NodePath>().ok().and_then(|path| node.get_node_or_null(&path));
        root.is_some_and(|root| root.get_owner().is_some())
    };
    let Some(body) = view.body().filter(|body| body.get_owner().is_some()) else { return };
    // Of two brains on one body, the `EnemyFSM` thinks.
    let assists = view.role == Role::Prey
        && scene::children(&body).any(|node: Gd<Node>| registry::is(&node, "EnemyFSM"));
    if !assists && !std::mem::replace(&mut view.links().is_gated, true) {
        network::gate_synchronizers(synchronizers(view).into_iter().filter(is_of_a_level), view.node_id);
    }
}

pub fn offer(view: &Rc<NodeView>) {
    if !synchronizers(view).is_empty() {
        network::offer(view.node_id, Rc::new(Presence(Rc::downgrade(view))));
    }
}
