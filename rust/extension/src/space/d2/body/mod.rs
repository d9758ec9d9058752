//! The user's body node: measuring it, moving it, and laying it to rest.

mod looks;
mod mover;
mod pivot;
mod pose;
mod shape;
mod traffic;

twins!("space/d3/body": hurtboxes, rewind, teleport);

pub use hurtboxes::struck_hurtbox;
pub use looks::{set_size, set_tint, size_in_scale};
pub use mover::Mover2D;
pub use pivot::Pivot;
pub use pose::{facing, height_within, origin, pivot, put, reach_box, right, set_origin, tracker};
pub use rewind::rewind_animations;
pub use shape::{centre, floors_in, footprint, measure, measure_collider, silhouette, top_of, volume};
pub use teleport::teleport;
pub use traffic::is_driven;
