//! The state machine that joins the rules. An agent and a member of a horde each have one.

mod blackboard;
mod context;
mod corpse_watch;
mod diagram;
mod events;
mod fact_sheet;
mod fighting;
mod line_of_fire;
mod listening;
mod machine;
mod map;
mod orders;
mod reflexes;
mod scenery;
mod scripts;
mod state;
mod states;
mod tactical;
mod visits;

pub(crate) use blackboard::History;
pub use blackboard::{ClipCue, Moment, Occurrence, Order, OrderStatus, SentTelegraph, Snapshot};
pub(crate) use context::{TickContext, WorldView};
pub use diagram::{Equipment, built_in_transitions};
pub use events::{Callout, Cause, Event};
pub use machine::{Brain, Knowledge, Refusal, Release, SavedBrain};
pub(crate) use machine::{BrainMomentum, Outline};
pub use map::MapId;
pub(crate) use map::{Map, MapTable, MapView};
pub use scenery::Scenery;
pub use scripts::Scripted;
