//! The engine's 3D nodes, physics and navigation. Only the 3D classes, drawing and animation import this.
//!
//! The files that `../d2` lists are compiled a second time for 2D, as `build.rs` describes.

mod adapter;
mod area_parts;
mod body;
mod bounce;
mod cameras;
mod convert;
mod debug_lines;
mod hierarchy;
pub mod hitbox;
mod instancer;
mod layout;
pub mod navigation;
mod overlaps;
mod probes;
mod rays;
mod route;
mod scene_root;
mod shot_batch;
mod stand_ins;
mod telegraph;
mod transforms;
mod viewports;

pub use adapter::{Space3D, cast, spatial, typed};
pub use area_parts::AreaParts;
pub use body::top_of;
pub use cameras::{cameras_on, viewpoint, viewpoints_on};
pub use convert::{USUAL_UNITS, ahead_of, is_place, metres, to_aim, to_core, to_engine, units};
pub use hierarchy::{chain_below, collider_of};
pub use instancer::{Instancer, unbaked_instances};
pub use transforms::to_affine;
pub use viewports::viewports_on;
