//! Multiplayer: what the authority sends, and how the other peers show it.

pub mod motion;
pub mod replication;
