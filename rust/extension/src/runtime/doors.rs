//! Tells a door that an enemy is waiting at it.

use crate::space::actor_node;
use crate::support::convert::lookup;
use crate::support::report;
use enemy_ai_core::base::ids::ActorId;
use godot::prelude::*;

const SIGNAL: &str = "open_requested";
const HAS_WARNED: &str = "_ai_has_warned";

/// This reaches scripts. An earlier handler may have opened the door, or freed either node.
pub fn request_opening(door: InstanceId, body: ActorId) -> Option<()> {
    let (mut door, body) = (lookup::<Node>(Some(door))?, actor_node(body)?);
    if !door.has_connections(SIGNAL) && !door.has_meta(HAS_WARNED) {
        door.set_meta(HAS_WARNED, &true.to_variant());
        report::warn(
            door.instance_id(),
            "an enemy waits at it, and nothing listens to open_requested. Connect that signal to what opens the door, or set locked.",
        );
    }
    (!door.get("is_open").booleanize()).then(|| _ = door.emit_signal(SIGNAL, vslice![body.node()]))
}
