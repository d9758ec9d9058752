//! Indexes that answer "what is near".

mod bvh;
mod crowd;

pub use bvh::Bvh;
pub use crowd::Crowd;
pub(crate) use crowd::Member;
