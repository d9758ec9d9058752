//! An enemy that is stored by itself, and thinks and steers in every tick. A host shows it as a node.

mod controller;
mod record;

pub use controller::Controller;
pub(crate) use controller::{Inputs, Phase, TickState};
pub use record::{Agent, AgentId};
