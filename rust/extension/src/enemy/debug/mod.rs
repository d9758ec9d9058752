//! Shows a developer what an agent is doing, and why.

pub mod explain;
