//! The nodes that are on offer, and the round in which all connections are served.

use super::connection::{Connection, Message, Offer, Offers};
use super::topic::Topic;
use super::{gate, hub};
use crate::runtime;
use crate::support::convert::lookup;
use crate::support::scene;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{Engine, MultiplayerApi};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// In real seconds.
pub const ROUND_TIME: f32 = 0.1;

#[derive(Default)]
struct Network {
    offers: Offers,
    last_serial: u32,
    /// By their APIs.
    connections: BTreeMap<InstanceId, Connection>,
    is_running: bool,
    greeter: Option<Callable>,
}

thread_local! {
    static NETWORK: RefCell<Network> = RefCell::default();
}

/// A client may ask before the host has loaded a level, so the tree's own API gets its hub with its first peer.
pub fn start() -> Option<()> {
    let mut api = scene::tree().filter(|_| !scene::in_editor())?.get_multiplayer()?;
    let id = api.instance_id();
    let greeter = Callable::from_fn("EnemyAI.greet", move |_| {
        lookup(Some(id)).and_then(|api| hub::of(&api, receive));
        run();
    });
    api.connect("peer_connected", &greeter);
    NETWORK.with_borrow_mut(|network| network.greeter = Some(greeter));
    Some(())
}

pub fn shut_down() {
    let api = scene::tree().and_then(|tree| tree.get_multiplayer());
    if let Some((greeter, mut api)) = NETWORK.take().greeter.zip(api)
        && api.is_connected("peer_connected", &greeter)
    {
        api.disconnect("peer_connected", &greeter);
    }
}

/// For a node that has entered the tree. Offering it again changes nothing.
pub fn offer(node: InstanceId, topic: Rc<dyn Topic>) {
    NETWORK.with_borrow_mut(|Network { offers, last_serial, .. }| {
        *last_serial = last_serial.wrapping_add(1);
        offers.entry(node).or_insert(Offer { serial: *last_serial, topic });
    });
    run();
}

pub fn withdraw(node: InstanceId) {
    drop(NETWORK.with_borrow_mut(|network| network.offers.remove(&node)));
}

fn run() {
    if !NETWORK.with_borrow_mut(|network| std::mem::replace(&mut network.is_running, true)) {
        runtime::add_shared_ticker(tick);
    }
}

fn tick(_: InstanceId, _: f32) {
    let engine = Engine::singleton();
    let ticks = (engine.get_physics_ticks_per_second() as f32 * ROUND_TIME).round().max(1.0) as u64;
    if !engine.get_physics_frames().is_multiple_of(ticks) {
        return;
    }
    let (offers, known) =
        NETWORK.with_borrow(|it| (it.offers.clone(), it.connections.keys().copied().collect::<Vec<_>>()));
    let mut nodes_of: BTreeMap<_, Vec<Gd<Node>>> = known.into_iter().map(|api| (api, Vec::new())).collect();
    for node in offers.keys().filter_map(|id| lookup::<Node>(Some(*id))) {
        node.get_multiplayer()
            .into_iter()
            .for_each(|api| nodes_of.entry(api.instance_id()).or_default().push(node.clone()));
    }
    let mut audience = Vec::new();
    for (api, nodes) in nodes_of {
        match serve(api, &nodes, &offers) {
            Some(listeners) => audience.extend(listeners),
            None => drop(NETWORK.with_borrow_mut(|network| network.connections.remove(&api))),
        }
    }
    gate::set_audience(audience);
}

/// `None` if it is not connected.
fn serve(id: InstanceId, nodes: &[Gd<Node>], offers: &Offers) -> Option<Vec<(i32, InstanceId)>> {
    let api = lookup::<MultiplayerApi>(Some(id))?;
    let peer = api.get_multiplayer_peer().filter(|peer| {
        peer.get_connection_status() == ConnectionStatus::CONNECTED
            && !peer.is_class("OfflineMultiplayerPeer")
    })?;
    let (mut hub, peers) = (hub::of(&api, receive)?, api.get_peers());
    let (root, identity) = (hub.get_parent()?, Some((peer.get_unique_id(), peer.instance_id())));
    let known = NETWORK.with_borrow_mut(|network| network.connections.remove(&id));
    let mut connection =
        known.filter(|known| known.identity.is_none() || known.identity == identity).unwrap_or_default();
    connection.identity = identity;
    let remote = nodes.iter().map(|node| (node.instance_id(), node.get_multiplayer_authority()));
    let remote = remote
        .filter(|node| peers.contains(node.1))
        .map(|(node, authority)| (node, (offers[&node].serial, authority)));
    connection.subscribe(&root, peers.as_slice(), remote.collect());
    let audience = connection.publish(&root, peers.as_slice(), offers);
    for (peer, bytes, may_be_lost) in connection.outbox.drain(..) {
        hub::send(&mut hub, peer, &bytes, may_be_lost);
    }
    NETWORK.with_borrow_mut(|network| network.connections.insert(id, connection));
    Some(audience)
}

/// This reaches scripts.
fn receive(api: InstanceId, sender: i32, mut bytes: &[u8]) {
    let topic = |number| {
        NETWORK.with_borrow(|network| {
            Some(
                network.offers.get(&network.connections.get(&api)?.addressee(sender, number)?)?.topic.clone(),
            )
        })
    };
    let edit = |work: &dyn Fn(&mut Connection)| {
        NETWORK.with_borrow_mut(|it| work(it.connections.entry(api).or_default()))
    };
    while let Ok((message, rest)) = postcard::take_from_bytes(bytes) {
        bytes = rest;
        match message {
            Message::Listen(number, path) => {
                edit(&|connection| connection.start_serving(sender, number, path))
            }
            Message::Stop(number) => edit(&|connection| connection.stop_serving(sender, number)),
            Message::StartOver(number, is_there) => {
                topic(number).into_iter().for_each(|it| it.start_over(is_there))
            }
            Message::News(number, news) => topic(number).into_iter().for_each(|topic| topic.receive(news)),
        }
    }
}
