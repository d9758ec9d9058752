//! The facade: add agents, give a snapshot, call `step`, read events.

mod agent;
#[cfg(test)]
mod changing_levels_tests;
mod controller;
#[cfg(test)]
mod crowds_tests;
mod events;
mod hordes;
#[cfg(test)]
mod hordes_tests;
mod map;
mod roster;
mod simulation;
mod surveying;
#[cfg(test)]
mod tests;
mod tick;

pub use crate::workers::Workers;
pub use agent::{Agent, AgentId, Control};
pub use controller::Controller;
pub(crate) use controller::{Inputs, Phase, TickState, WorldView};
pub use events::{Outcome, ProjectileId, SimEvent, Snapshot};
pub use map::MapId;
pub(crate) use map::{Map, MapView};
pub use simulation::Simulation;
