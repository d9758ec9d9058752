//! What an agent remembers from one state to the next.

mod footwork;
mod lead;
mod memory;
mod order;
mod tactical;

pub(crate) use footwork::{Footwork, Maneuver, Positioning, Sidestep, VantageRequest};
pub(crate) use lead::Lead;
pub(crate) use memory::Blackboard;
pub use order::{Order, OrderStatus};
pub(crate) use tactical::{Cast, Posture, Tactical};
