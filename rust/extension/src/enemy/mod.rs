//! An agent as a node: what is behind `EnemyFSM` and `FleeBrain`.
//!
//! `view` holds the data, and each other file is one job that is done with it.

mod animated;
pub mod behaviour;
pub mod combat;
pub mod commands;
mod debug;
mod events;
pub mod founders;
pub mod life;
pub mod movement;
pub mod network;
pub mod queries;
pub mod register;
pub mod saving;
pub mod scripting;
mod sync;
mod tick;
mod view;

pub use view::{
    BrainSignal, Ledger, Membership, NodeView, OptionalSetup, Piece, SavedAgent, Setup, ViewNode,
};
