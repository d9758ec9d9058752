//! What an agent remembers from one state to the next.

mod arsenal;
mod footwork;
mod lead;
mod memory;
mod order;
mod patrol_route;
mod post;
mod shove;
mod swing;
mod tactical;

pub(crate) use arsenal::Arsenal;
pub(crate) use footwork::{Positioning, Sidestep, Stance, VantageRequest};
pub(crate) use lead::Lead;
pub(crate) use memory::Blackboard;
pub use order::{Order, OrderStatus};
pub use patrol_route::PatrolPoint;
pub(crate) use post::Home;
pub(crate) use shove::Shove;
pub(crate) use swing::Swing;
pub(crate) use tactical::{Cast, Posture, Tactical};
