//! Enemies by the ten thousand. They share the simulation's maps, actors, settings and state diagram
//! with full agents, but keep only what a crowd needs, in flat arrays.

mod context;
mod drawing;
mod enemy;
mod events;
mod fighting;
mod flying;
mod grid;
mod ground;
mod members;
mod queries;
mod roaming;
mod routing;
mod saved;
mod sensing;
mod serving;
mod snapshot;
mod spacing;
mod thinking;
mod tick;
mod tree;

pub(crate) use context::HordeWorld;
pub use drawing::{Chunk, Clip, Clips, Frame, draw};
pub use enemy::{EnemyId, HordeId};
pub use events::HordeEvent;
pub(crate) use grid::{Grid, Neighbour};
pub use members::{EnemyInfo, Horde};
pub use queries::RayHit;
pub use saved::SavedHorde;
pub use snapshot::{Packet, SnapshotReader, SnapshotWriter};
pub(crate) use tick::{Shared, step};
