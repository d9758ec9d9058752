//! A private, searchable copy of a navigation map.

mod build;
mod builder;
mod islands;
mod locate;
mod seams;
mod source;
mod trace;
mod triangles;

pub use islands::Islands;
pub use source::{LinkSource, MeshSource, Polygons, RegionSource};
pub use trace::Trace;
pub use triangles::{Crossing, NONE, NavMesh, NavPoint, Portal, Triangle};
