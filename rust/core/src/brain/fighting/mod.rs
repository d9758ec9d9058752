//! How to fight, for the states and the orders that do.

pub(crate) mod aiming;
pub(crate) mod attack;
pub(crate) mod chase;
mod circling;
pub(crate) mod contact;
mod distance;
pub(crate) mod doors;
mod duel;
mod following;
mod making_room;
pub(crate) mod on_death;
pub(crate) mod opening;
pub(crate) mod planning;
mod ring;
pub(crate) mod sidestep;
pub(crate) mod swinging;
#[cfg(test)]
mod telegraph_tests;
mod travel;
pub(crate) mod vantage;
pub(crate) mod withdrawal;
