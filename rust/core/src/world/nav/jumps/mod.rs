//! Ways up ledges, over gaps and down, found from the navmesh's edges and checked against collision.

mod arc;
mod finder;
mod jumper;
mod trial;

pub use arc::JumpArc;
pub(super) use finder::JumpFinder;
pub use finder::jumps_near;
pub use jumper::Jumper;
