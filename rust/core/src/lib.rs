//! Every decision of the Enemy AI addon, with no engine attached.
//!
//! A host makes a [`sim::Simulation`], gives it a floor and enemies, and calls `step` once a tick. It then moves
//! the bodies and carries out the attacks. [`headless`] is a small host that shows how.
//!
//! Distances are metres, times seconds, Y is up and -Z is forward.

pub mod agent;
pub mod animation;
pub mod base;
pub mod brain;
pub mod config;
pub mod headless;
pub mod horde;
pub mod locomotion;
pub mod rules;
pub mod sim;
pub mod spawn;
pub mod tactics;
#[cfg(test)]
mod testing;
pub mod world;

/// The vectors in this crate's interface, at the version that it uses.
pub use glam;
