//! Keeps a node on the other peers as its authority has it, with nothing for the game to set up.
//!
//! The engine logs errors for a call to a node that a peer lacks. So all messages go through one node that every peer
//! has, and each peer asks for those of the nodes that it has.

mod connection;
mod gate;
mod hub;
mod rounds;
mod topic;

pub use gate::{gate_synchronizers, mute_synchronizers};
pub use rounds::{ROUND_TIME, offer, shut_down, start, withdraw};
pub use topic::{Listener, Topic};
