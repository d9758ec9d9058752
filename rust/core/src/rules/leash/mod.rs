//! Where an enemy belongs, and how far it goes from there.

mod patrol_route;
mod post;

pub use patrol_route::{Destination, PatrolPoint};
pub(crate) use post::{Home, Post};
