//! Paths across the navmesh, searched for one agent or shared by many.

mod funnel;
mod search;
mod shared;
mod waypoints;
mod window;

pub use search::Search;
pub(crate) use shared::{Answer, SharedSearches};
pub use waypoints::{Path, Waypoint};
