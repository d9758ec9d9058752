//! Multiplayer: what the authority sends, and how the other peers show it.

pub mod motion;
pub mod placed;
pub mod replication;
