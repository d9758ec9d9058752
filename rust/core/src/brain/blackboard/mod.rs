//! What an agent remembers from one state to the next.

mod commitment;
mod condition;
mod footwork;
mod lead;
mod memory;
mod order;
mod tactical;

pub(crate) use commitment::Commitment;
pub use commitment::SentTelegraph;
pub(crate) use condition::Condition;
pub(crate) use footwork::{Footwork, Maneuver, Positioning, Sidestep, VantageRequest};
pub(crate) use lead::Lead;
pub(crate) use memory::{Blackboard, must_lean};
pub(crate) use order::ActiveOrder;
pub use order::{Order, OrderStatus};
pub(crate) use tactical::{Cast, Posture, Tactical};
