//! Deciding: the states, the transitions between them, and the game's orders.

mod attack_geometry;
mod blackboard;
mod brain;
mod context;
mod events;
mod fighting;
mod listening;
mod orders;
mod reflexes;
mod scripts;
mod state;
mod states;
mod tactical;
mod transitions;

pub use blackboard::{Order, OrderStatus, PatrolPoint};
pub use brain::{Brain, Refusal, SavedBrain};
pub(crate) use context::{Services, TickContext};
pub use events::{Callout, Event};
pub use scripts::Scripted;
pub use transitions::StateId;
pub(crate) use transitions::{Conditions, Trigger, next as next_state};
