//! Tells a flier of its volume.

use crate::enemy::view::NodeView;
use crate::runtime::WorldContext;
use crate::space::Spatial;
use crate::support::registry;
use crate::support::scene;
use godot::prelude::*;

/// Its own, or else that of whoever has made it.
pub fn volume_of(view: &NodeView, body: &Spatial) -> Option<InstanceId> {
    let own = view.setup().optional.as_ref().and_then(|optional| optional.fly_volume);
    let lends_one = |node: &Gd<Node>| registry::is_any(node, &["EnemySpawner", "EnemyHorde"]);
    own.or_else(|| scene::ancestry(body.node()).find(lends_one)?.call("get_fly_volume", &[]).object_id())
}

/// This reaches no script.
pub fn sync(view: &NodeView, body: &Spatial, context: &mut WorldContext) {
    let volume = context.fly_volume(view.node_id, volume_of(view, body));
    let is_trapped = view.agent.with(|agent| {
        agent.fly_volume = volume;
        agent.controller.mover.is_trapped()
    });
    if is_trapped {
        context.warn_once(view.node_id, "it cannot move, because it is deep inside a collider, or has no way into its fly_volume. Start it somewhere else.");
    }
}
