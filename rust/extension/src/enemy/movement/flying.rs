//! Tells a flier of its volume.

use crate::enemy::view::NodeView;
use crate::runtime::WorldContext;
use crate::space::Spatial;
use crate::support::scene;
use godot::prelude::*;

/// This reaches no script.
pub fn sync(view: &NodeView, body: &Spatial, context: &mut WorldContext) {
    let own = view.setup().optional.as_ref().and_then(|optional| optional.fly_volume);
    let lends_one = |node: &Gd<Node>| node.is_class("EnemySpawner") || node.is_class("EnemyHorde");
    let of_maker = || scene::ancestry(body.node()).find(lends_one)?.call("get_fly_volume", &[]).object_id();
    let volume = context.fly_volume(view.node_id, own.or_else(of_maker));
    let is_trapped = view.agent.with(|agent| {
        agent.fly_volume = volume;
        agent.controller.mover.is_trapped()
    });
    if is_trapped {
        context.warn_once(view.node_id, "it cannot move, because it is deep inside a collider, or has no way into its fly_volume. Start it somewhere else.");
    }
}
