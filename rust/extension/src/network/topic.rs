//! A node's side of the network.

use serde::Serialize;
use std::any::Any;
use std::rc::Rc;

pub trait Topic {
    /// On the authority, once a round for each peer that has this node. This reaches no script.
    fn publish(&self, _listener: &mut Listener) {}

    /// On the other peers. What makes no sense is dropped. This reaches scripts.
    fn receive(&self, _bytes: &[u8]) {}

    /// The authority has no such node, or has a new one and will tell all again. This reaches scripts.
    fn start_over(&self, _authority_has_it: bool) {}
}

/// One peer, to one node.
#[derive(Default)]
pub struct Listener {
    memory: Option<Rc<dyn Any>>,
    last: Vec<u8>,
    /// Each with whether it may be lost.
    pub(super) outbox: Vec<(Vec<u8>, bool)>,
}

impl Listener {
    /// What the node remembers of this peer. It is dropped when the peer stops listening.
    pub fn memory<T: Default + 'static>(&mut self) -> Rc<T> {
        let known = self.memory.clone().and_then(|memory| memory.downcast().ok()).unwrap_or_default();
        self.memory = Some(Rc::<T>::clone(&known));
        known
    }

    pub fn send(&mut self, message: &impl Serialize, may_be_lost: bool) {
        self.outbox.extend(postcard::to_stdvec(message).ok().zip(Some(may_be_lost)));
    }

    pub fn send_if_changed(&mut self, message: &impl Serialize) {
        if let Some(bytes) = postcard::to_stdvec(message).ok().filter(|bytes| *bytes != self.last) {
            self.last.clone_from(&bytes);
            self.outbox.push((bytes, false));
        }
    }
}
