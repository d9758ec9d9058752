//! The user's body node: measuring it, moving it, and laying it to rest.

mod character;
mod clamber;
mod fade;
mod ground;
mod mover;
mod rewind;
mod rigid;
mod shape;
mod support;
mod teleport;

pub use mover::Mover;
pub use rewind::rewind_animations;
pub use shape::{footprint, measure, measure_collider};
pub use teleport::{put, teleport};
