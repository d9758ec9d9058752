//! The node that all messages of one `MultiplayerAPI` go through. It is a hidden child of that one's root.

use crate::support::scene;
use godot::classes::MultiplayerApi;
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::node::InternalMode;
use godot::prelude::*;

const NAME: &str = "_EnemyAI";
/// Its methods for messages that must arrive, and for those that may be lost.
const RECEIVERS: [(&str, TransferMode); 2] =
    [("_receive", TransferMode::RELIABLE), ("_receive_lossy", TransferMode::UNRELIABLE_ORDERED)];

/// With the API, the sender and the message.
pub(super) type Receiver = fn(InstanceId, i32, &[u8]);

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub(super) struct AINetworkHub {
    receiver: Option<Receiver>,
}

#[godot_api]
impl AINetworkHub {
    #[func(gd_self)]
    fn _receive(this: Gd<Self>, bytes: Variant) {
        let receiver = this.bind().receiver;
        if let (Some(receiver), Some(api), Ok(bytes)) =
            (receiver, this.get_multiplayer(), bytes.try_to::<PackedByteArray>())
        {
            receiver(api.instance_id(), api.get_remote_sender_id(), bytes.as_slice());
        }
    }

    #[func(gd_self)]
    fn _receive_lossy(this: Gd<Self>, bytes: Variant) {
        Self::_receive(this, bytes);
    }
}

/// Makes it if need be. `None` for an API that has no root.
pub(super) fn of(api: &Gd<MultiplayerApi>, receiver: Receiver) -> Option<Gd<Node>> {
    let root = api.get("root_path").try_to::<NodePath>().ok().filter(|path| !path.is_empty())?;
    let mut root = scene::tree()?.get_root()?.get_node_or_null(&root)?;
    root.get_node_or_null(NAME).or_else(|| {
        let mut hub = Gd::from_object(AINetworkHub { receiver: Some(receiver) }).upcast::<Node>();
        hub.set_name(NAME);
        for (method, mode) in RECEIVERS {
            let config: VarDictionary = vdict! { "rpc_mode" => RpcMode::ANY_PEER.ord(), "transfer_mode" => mode.ord(), "call_local" => false };
            hub.rpc_config(method, &config.to_variant());
        }
        root.add_child_ex(&hub).internal(InternalMode::BACK).done();
        Some(hub)
    })
}

pub(super) fn send(hub: &mut Gd<Node>, peer: i32, bytes: &[u8], may_be_lost: bool) {
    hub.rpc_id(peer.into(), RECEIVERS[usize::from(may_be_lost)].0, vslice![PackedByteArray::from(bytes)]);
}
