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
mod size;
mod squeeze;
mod support;
mod teleport;
mod tint;

pub use hurtboxes::struck_hurtbox;
pub use mover::Mover3D;
pub use rewind::rewind_animations;
pub use shape::{extent_of, footprint, measure, measure_collider, volume};
pub use size::{set_size, size_in_scale};
pub use teleport::{put, teleport};
pub use tint::set_tint;
