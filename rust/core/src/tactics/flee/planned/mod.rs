//! Fleeing by looking ahead.

mod beam;
mod by_server;
mod costs;
mod distances;
mod graph;
mod hunter;
mod plan;
mod planner;
mod sampling;
#[cfg(test)]
mod tests;

pub(crate) use plan::Plan;
pub use plan::Stop;
pub(crate) use planner::{FleeGraphs, FleePlanner};
