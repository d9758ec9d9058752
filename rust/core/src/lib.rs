//! Every decision of the Enemy AI addon, with no engine attached.
//!
//! A host describes its level as a [`mesh::NavMesh`], keeps a [`senses::ActorRegistry`] of possible
//! targets up to date, and calls [`Agent::tick`] for each enemy. It gets back a step to take and
//! events to announce. Distances are metres, times seconds, Y is up and -Z is forward.

mod agent;
pub mod background;
pub mod behavior;
pub mod body;
pub mod combat;
mod compat;
pub mod config;
pub mod ids;
pub mod locomotion;
pub mod math;
pub mod nav;
pub mod perception;
pub mod random;
pub mod spatial;
pub mod spawn;
pub mod tactics;

pub use agent::{Agent, World};
pub use compat::*;
/// The vectors in this crate's interface, at the version that it uses.
pub use glam;
