//! Every decision of the Enemy AI addon, with no engine attached.
//!
//! A host makes a [`sim::Simulation`], gives it a floor and agents, and calls `step` with a snapshot of
//! its players. It then reads positions and events. See `examples/simulation.rs`.
//!
//! Distances are metres, times seconds, Y is up and -Z is forward.

#![warn(deprecated)]

pub mod animation;
pub mod background;
pub mod behavior;
pub mod body;
pub mod combat;
#[expect(deprecated, reason = "its items are built on each other")]
mod compat;
pub mod config;
pub mod horde;
pub mod ids;
pub mod locomotion;
pub mod math;
pub mod nav;
pub mod net;
pub mod perception;
pub mod random;
pub mod sim;
pub mod spatial;
pub mod spawn;
pub mod tactics;
#[cfg(test)]
mod testing;
mod words;
mod workers;

pub use compat::*;
/// The vectors in this crate's interface, at the version that it uses.
pub use glam;
