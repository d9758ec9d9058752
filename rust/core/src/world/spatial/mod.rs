//! Indexes that answer "what is near".

mod bvh;
mod crowd;
mod point_tree;

pub use bvh::Bvh;
pub use crowd::Crowd;
pub(crate) use crowd::Occupant;
pub(crate) use point_tree::PointTree;
