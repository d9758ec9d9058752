//! How to fight, for the states and the orders that do.

pub(crate) mod attack;
pub(crate) mod chase;
mod circling;
mod distance;
pub(crate) mod doors;
mod following;
mod making_room;
pub(crate) mod opening;
mod ring;
pub(crate) mod sidestep;
pub(crate) mod vantage;
pub(crate) mod withdrawal;
