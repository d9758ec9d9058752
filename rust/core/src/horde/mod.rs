//! Enemies by the ten thousand. Each member has the brain that an agent has. What is here makes them cheap:
//! rows in spatial order, strides of several ticks, shared searches and rays, and simple spacing.

mod commands;
mod context;
mod course;
mod deciding;
mod drawing;
mod events;
mod first_format;
mod flying;
mod footing;
mod grid;
mod ground;
mod members;
mod momentum;
mod own_behaviour;
mod packets;
mod platforming;
mod queries;
mod recycling;
mod routing;
mod rows;
mod saved;
mod serving;
mod shared_rays;
mod sorting;
mod spacing;
mod spot_clip;
mod status;
mod strides;
mod tick;
mod walking;

pub use drawing::{
    Atlas, Batch, Buffers, CHUNK_SIZE, Canvas, Clip, Clips, Detail, Eye, FLOATS_EACH, Frame, IMPOSTOR,
    LEVELS, SPRITE_FLOATS, Sheet, SpriteCanvas, SpriteCell, SpriteScene, SpriteSet, Strip,
};
pub use events::HordeEvent;
pub(crate) use grid::{Grid, Neighbour};
pub use members::{EnemyInfo, Horde};
pub use packets::{Packet, PacketWriter};
pub use queries::{Gauge, RayHit};
pub use saved::SavedHorde;
pub(crate) use tick::Shared;
