//! What `AINavVolume` and `AIDoor` have in common.

use crate::network;
use crate::nodes::volume_state::VolumeTopic;
use crate::space::d3::USUAL_UNITS;
use crate::space::d3::navigation::volumes;
use crate::space::d3::navigation::volumes::Volume;
use crate::support::{report, scene};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use std::rc::Rc;

/// In metres.
const LONGEST_SIDE: f32 = 10_000.0;

pub(super) fn notify(volume: &Rc<Volume>, node: impl FnOnce() -> Gd<Node3D>, what: Node3DNotification) {
    match what {
        Node3DNotification::ENTER_WORLD if !scene::in_editor() => {
            let node = node();
            volumes::enter(volume, &node);
            network::offer(node.instance_id(), Rc::new(VolumeTopic(node.instance_id())));
        }
        Node3DNotification::EXIT_WORLD => {
            volumes::leave(volume);
            network::withdraw(node().instance_id());
        }
        _ => {}
    }
}

pub(super) fn set_size(volume: &Volume, node: InstanceId, size: Vector3) {
    let is_valid = size.to_array().iter().all(|side| *side > 0.0 && *side <= LONGEST_SIDE * USUAL_UNITS);
    let checked = is_valid.then_some(size).ok_or_else(|| "sides above 0 and of at most 10000 m".into());
    volume.size.set(report::checked(node, "size", &size, checked).unwrap_or(volume.size.get()));
}
