//! Flying and swimming: a map of the free space that is built as it is needed, searches through it, and steering.

mod flier;
mod flight;
mod navigator;
mod octree;
mod search;
mod sky;
mod volume;

pub use flier::Flier;

pub(crate) use sky::Sky;
pub use volume::{FlyVolume, VolumeShape};
