//! The user's body node: measuring it, moving it, and laying it to rest.

mod bank;
mod character;
mod clamber;
mod crouch;
mod fade;
mod ground;
mod hurtboxes;
mod mover;
mod rewind;
mod rigid;
mod shape;
mod squeeze;
mod support;
mod teleport;

pub use hurtboxes::struck_hurtbox;
pub use mover::Mover3D;
pub use rewind::rewind_animations;
pub use shape::{footprint, measure, measure_collider, volume};
pub use teleport::{put, teleport};
