//! A private, searchable copy of a navigation map, which is edited in place as the level changes.

mod bargains;
mod blocking;
mod brinks;
#[cfg(test)]
mod building_tests;
mod carving;
mod cells;
mod edit;
mod islands;
mod links;
mod locate;
mod motion;
mod parts;
mod patch;
mod refining;
mod regions;
mod seams;
mod slots;
mod source;
#[cfg(test)]
mod tests;
mod trace;
mod triangles;
mod wiring;

pub(crate) use bargains::{cost_bound, could_save};
pub(crate) use brinks::Brink;
pub use edit::MeshEdit;
pub use islands::Islands;
pub(crate) use locate::mismatch;
pub use motion::GroundMotion;
pub(crate) use parts::{Journal, JumpId};
pub use parts::{LinkId, RegionId, Tolerances};
pub use patch::Patch;
pub(crate) use refining::refinement;
pub use source::{LinkSource, MeshSource, Polygons, RegionSource};
pub use trace::Trace;
pub use triangles::{Crossing, NONE, NavMesh, NavPoint, Portal, Triangle};
