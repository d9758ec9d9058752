//! Makes a navmesh from the outlines of a flat level, for one size of body, and keeps it in step with them.

mod baker;
mod chunk;
mod floor_plan;
mod piece;
mod silhouette;
#[cfg(test)]
mod tests;
mod traveller;

pub use baker::Baker;
pub(super) use floor_plan::Block;
pub use floor_plan::{BlockId, FloorPlan};
pub use piece::{Piece, PieceKind, Rect, Surface};
pub use silhouette::Silhouette;
pub use traveller::{Agility, Terrain, Traveller};
