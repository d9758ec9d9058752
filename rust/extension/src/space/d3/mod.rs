//! The engine's 3D nodes, physics and navigation. Only the 3D classes, drawing and animation import this.

mod area_parts;
mod body;
mod cameras;
mod debug_lines;
mod hierarchy;
pub mod hitbox;
mod instancer;
mod instances;
pub mod navigation;
mod overlaps;
mod rays;
mod route;
mod shot_batch;
mod space_3d;
mod stand_ins;
mod telegraph;
mod transforms;

pub use area_parts::AreaParts;
pub use cameras::{cameras_on, viewports_on};
pub use hierarchy::{chain_below, collider_of};
pub use instancer::{Instancer, unbaked_instances};
pub use space_3d::{Space3D, cast, spatial, typed};
pub use transforms::to_affine;
