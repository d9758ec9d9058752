//! Makes a navmesh from the outlines of a flat level, for one size of body, and keeps it in step with them.

mod baker;
mod chunk;
mod floor_plan;
mod piece;
mod silhouette;
#[cfg(test)]
mod tests;

pub use baker::Baker;
pub use chunk::{Terrain, Traveller};
pub use floor_plan::{BlockId, FloorPlan};
pub use piece::{Piece, PieceKind, Rect, Surface};
pub use silhouette::Silhouette;
