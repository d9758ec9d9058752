//! Makes a navmesh, or ledges, for each kind of body from the level's tiles, static bodies and regions.

mod floor;
mod hit_outline;
mod ledges;
mod level;
mod parts;
mod tiles;

twins!("space/d3/navigation": agent, agent_settings, avoidance, links, map_copy, obstacles, solids, pub volumes);

pub use agent::Agent2D;
pub use links::link_between;
pub use map_copy::MapCopy2D;
