//! Paths across the navmesh, searched for one agent or shared by many.

mod clusters;
mod funnel;
#[cfg(test)]
mod length_tests;
mod search;
mod shared;
#[cfg(test)]
mod tests;
mod waypoints;
mod window;

pub(crate) use clusters::{Clusters, is_large};
pub(crate) use funnel::Heading;
pub use search::Search;
pub(crate) use shared::{Answer, SharedSearches};
pub(crate) use waypoints::PathEnd;
pub use waypoints::{Path, Waypoint};
