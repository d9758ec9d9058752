//! The user's body node: measuring it, moving it, and laying it to rest.

mod bank;
mod character;
mod clamber;
mod crouch;
mod fade;
mod ground;
mod hurtboxes;
mod mover;
mod pose;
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
pub use pose::{facing, height_within, origin, pivot, put, reach_box, right, set_origin, tracker};
pub use rewind::rewind_animations;
pub use shape::{extent_of, floors_in, footprint, measure, measure_collider, silhouette, top_of, volume};
pub use size::{set_size, size_in_scale};
pub use teleport::teleport;
pub use tint::set_tint;
