//! What shows an agent in the scene.

pub mod node;
