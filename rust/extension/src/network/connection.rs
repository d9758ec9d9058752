//! Who listens to what, on one `MultiplayerAPI`. Nothing here reaches a script.

use super::topic::{Listener, Topic};
use crate::support::convert::lookup;
use crate::support::paths;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A peer that asks for more is not served the rest.
const MOST_REQUESTS: usize = 50_000;
const LONGEST_PATH: usize = 2048;
/// Messages are bundled up to this many bytes, which fit one datagram.
const BUNDLE_SIZE: usize = 1200;

/// The numbers are the listener's, and each stands for one path.
#[derive(Serialize, Deserialize)]
pub(super) enum Message<'a> {
    Listen(u32, &'a str),
    Stop(u32),
    /// With whether the authority has the node.
    StartOver(u32, bool),
    News(u32, &'a [u8]),
}

/// A node that is in the tree. The serial number tells one stay there from the next.
#[derive(Clone)]
pub(super) struct Offer {
    pub serial: u32,
    pub topic: Rc<dyn Topic>,
}

pub(super) type Offers = BTreeMap<InstanceId, Offer>;

/// A peer's wish to hear of the node at a path.
struct Request {
    path: String,
    /// The node and the serial number that it was last told of. The outer `None` is before its first round.
    served: Option<Option<(InstanceId, u32)>>,
    listener: Listener,
}

#[derive(Default)]
pub(super) struct Connection {
    /// This peer's id, and its `MultiplayerPeer`. With others, it is a new connection.
    pub identity: Option<(i32, InstanceId)>,
    /// What this peer listens to, by number: the node, its serial number and its authority.
    subscriptions: BTreeMap<u32, (InstanceId, u32, i32)>,
    last_number: u32,
    /// By peer and number.
    requests: BTreeMap<i32, BTreeMap<u32, Request>>,
    /// Bundles of messages. Each has its peer, and whether it may be lost.
    pub outbox: Vec<(i32, Vec<u8>, bool)>,
}

/// Any packet that must arrive holds up all later ones while it is sent again, so there should be few.
fn post(outbox: &mut Vec<(i32, Vec<u8>, bool)>, peer: i32, message: &Message, may_be_lost: bool) {
    let Ok(bytes) = postcard::to_stdvec(message) else { return };
    let last = (!may_be_lost).then(|| outbox.iter_mut().rfind(|it| it.0 == peer && !it.2)).flatten();
    match last.filter(|bundle| bundle.1.len() + bytes.len() <= BUNDLE_SIZE) {
        Some(bundle) => bundle.1.extend(bytes),
        None => outbox.push((peer, bytes, may_be_lost)),
    }
}

impl Connection {
    /// `remote` are the nodes whose authorities are among the `peers`, with their serial numbers and those.
    pub fn subscribe(&mut self, root: &Node, peers: &[i32], mut remote: BTreeMap<InstanceId, (u32, i32)>) {
        self.subscriptions.retain(|number, &mut (node, serial, authority)| {
            let holds = remote.get(&node) == Some(&(serial, authority));
            if holds {
                remote.remove(&node);
            } else if peers.contains(&authority) {
                post(&mut self.outbox, authority, &Message::Stop(*number), false);
            }
            holds
        });
        for (node, (serial, authority)) in remote {
            let Some(path) = lookup(Some(node)).and_then(|node| paths::between(root, &node)) else {
                continue;
            };
            self.last_number = self.last_number.wrapping_add(1);
            self.subscriptions.insert(self.last_number, (node, serial, authority));
            post(&mut self.outbox, authority, &Message::Listen(self.last_number, &path), false);
        }
    }

    /// The node that a message is for, if its sender is that one's authority.
    pub fn addressee(&self, sender: i32, number: u32) -> Option<InstanceId> {
        self.subscriptions.get(&number).filter(|known| known.2 == sender).map(|known| known.0)
    }

    pub fn start_serving(&mut self, peer: i32, number: u32, path: &str) {
        let requests = self.requests.entry(peer).or_default();
        if requests.len() < MOST_REQUESTS && path.len() <= LONGEST_PATH && !path.contains("..") {
            requests
                .insert(number, Request { path: path.into(), served: None, listener: Listener::default() });
        }
    }

    pub fn stop_serving(&mut self, peer: i32, number: u32) {
        self.requests.get_mut(&peer).and_then(|requests| requests.remove(&number));
    }

    /// Returns each peer with each node that it hears of.
    pub fn publish(&mut self, root: &Node, peers: &[i32], offers: &Offers) -> Vec<(i32, InstanceId)> {
        let (own_id, mut audience) = (self.identity.map(|identity| identity.0), Vec::new());
        self.requests.retain(|peer, _| peers.contains(peer));
        for (&peer, requests) in &mut self.requests {
            for (&number, Request { path, served, listener }) in requests {
                let is_current = |(node, serial): &(InstanceId, u32)| {
                    offers.get(node).is_some_and(|it| it.serial == *serial)
                };
                let node = served.flatten().filter(is_current).and_then(|known| lookup(Some(known.0)));
                let node = node.or_else(|| paths::follow(root, path));
                let own = node.as_ref().filter(|node| Some(node.get_multiplayer_authority()) == own_id);
                let offer = own.and_then(|node| Some((node.instance_id(), offers.get(&node.instance_id())?)));
                // One that is there and has not made its offer yet is not absent.
                if node.is_some() && offer.is_none() {
                    continue;
                }
                let now = offer.map(|(node, offer)| (node, offer.serial));
                if served.replace(now) != Some(now) {
                    *listener = Listener::default();
                    post(&mut self.outbox, peer, &Message::StartOver(number, now.is_some()), false);
                }
                if let Some((node, offer)) = offer {
                    audience.push((peer, node));
                    offer.topic.publish(listener);
                    for (bytes, may_be_lost) in listener.outbox.drain(..) {
                        post(&mut self.outbox, peer, &Message::News(number, &bytes), may_be_lost);
                    }
                }
            }
        }
        audience
    }
}
