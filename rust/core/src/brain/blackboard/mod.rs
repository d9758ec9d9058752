//! What an agent remembers from one state to the next.

mod activity;
mod clues;
mod commitment;
mod condition;
mod footwork;
mod history;
mod lead;
mod memory;
mod order;
mod own_behaviour;
mod tactical;

pub use activity::ClipCue;
pub(crate) use activity::{Activity, Perch, Stage, Visit};
pub(crate) use clues::Clues;
pub(crate) use commitment::Commitment;
pub use commitment::SentTelegraph;
pub(crate) use condition::Condition;
pub(crate) use footwork::{Footwork, Maneuver, Positioning, Sidestep, VantageRequest};
pub(crate) use history::History;
pub use history::{Moment, Occurrence, Snapshot};
pub(crate) use lead::Lead;
pub(crate) use memory::{Blackboard, must_lean};
pub(crate) use order::ActiveOrder;
pub use order::{Order, OrderStatus};
pub(crate) use own_behaviour::{Hold, OwnBehaviour, RowCooldown};
pub(crate) use tactical::{Cast, Posture, Tactical};
