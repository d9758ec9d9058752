//! The facade: add agents and hordes, call `step`, read events.

mod events;
mod finding;
mod hits;
mod hordes;
mod jumping;
mod maps;
mod roster;
mod saving;
mod scenery;
mod simulation;
mod surveying;
#[cfg(test)]
mod tests;
mod tick;

pub use events::{Outcome, ProjectileId, SimEvent};
pub use finding::{Found, Rank, Seeker};
pub use saving::AgentMomentum;
pub use simulation::Simulation;
