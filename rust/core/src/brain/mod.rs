//! The state machine that joins the rules. An agent and a member of a horde each have one.

mod blackboard;
mod context;
mod events;
mod fighting;
mod line_of_fire;
mod listening;
mod machine;
mod map;
mod orders;
mod reflexes;
mod scripts;
mod state;
mod states;
mod tactical;

pub use blackboard::{Order, OrderStatus, SentTelegraph};
pub(crate) use context::{TickContext, WorldView};
pub use events::{Callout, Event};
pub use machine::{Brain, Refusal, Release, SavedBrain};
pub(crate) use machine::{BrainMomentum, Outline};
pub use map::MapId;
pub(crate) use map::{Map, MapTable, MapView};
pub use scripts::Scripted;
