//! Keeps the simulation's maps in step with the engine's, and with what stands on them.

mod agent;
mod agent_settings;
mod avoidance;
mod floor;
mod grid_map;
mod hit_outline;
mod links;
mod map_copy;
mod obstacles;
mod polygons;
mod region_owner;
mod regions;
mod server;
mod server_edits;
mod solids;
pub mod volumes;

pub use agent::Agent3D;
pub use links::link_between;
pub use map_copy::MapCopy3D;
