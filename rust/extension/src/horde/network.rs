//! Sends a horde's snapshots from its authority to the other peers.

use super::view::HordeView;
use crate::support::scene;
use enemy_ai_core::horde::{Packet, SnapshotReader, SnapshotWriter};
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::prelude::*;

/// The node's methods for packets that may be lost, and for those that may not.
const RECEIVERS: [&str; 2] = ["_receive_snapshot", "_receive_removals"];
/// In seconds.
const ROUND_TIME: f32 = 0.1;

pub fn offer_receivers(node: &mut Node) {
    for (method, mode) in
        RECEIVERS.into_iter().zip([TransferMode::UNRELIABLE_ORDERED, TransferMode::RELIABLE])
    {
        let config: VarDictionary = vdict! { "rpc_mode" => RpcMode::AUTHORITY.ord(), "transfer_mode" => mode.ord(), "call_local" => false };
        node.rpc_config(method, &config.to_variant());
    }
}

#[derive(Default)]
pub(super) struct Replicator {
    writer: SnapshotWriter,
    reader: SnapshotReader,
    time: f64,
    round_in: f32,
}

impl Replicator {
    pub fn tick(&mut self, view: &HordeView, node: &mut Gd<Node>, delta: f32) {
        (self.time, self.round_in) = (self.time + f64::from(delta), self.round_in - delta);
        if self.round_in > 0.0 {
            return;
        }
        self.round_in = ROUND_TIME - delta * 0.5;
        let bytes = (view.settings.borrow().network_budget as f32 * ROUND_TIME) as usize;
        let has_peers = || node.get_multiplayer().is_some_and(|api| !api.get_peers().is_empty());
        if bytes == 0 || !scene::is_online(node) || scene::is_authority(node) != Some(true) || !has_peers() {
            return;
        }
        for packet in view.horde.with(|horde| self.writer.write(horde, bytes)) {
            let bytes = PackedByteArray::from(postcard::to_stdvec(&packet).unwrap_or_default());
            node.rpc(RECEIVERS[usize::from(!packet.removed.is_empty())], vslice![bytes]);
        }
    }

    /// What is no packet is dropped.
    pub fn receive(&mut self, view: &HordeView, bytes: &[u8]) {
        if let Ok(packet) = postcard::from_bytes::<Packet>(bytes) {
            view.horde.with(|horde| self.reader.read(horde, &packet, self.time));
        }
    }
}
