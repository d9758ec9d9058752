//! What squads, companions and clever fighters do beside their state.

pub(crate) mod catching_up;
pub(crate) mod cover;
pub(crate) mod evasion;
mod focus;
mod lobbing;
mod support;
pub(crate) mod teamwork;
mod upkeep;

pub(crate) use upkeep::{begin_tick, has_requests, look, serve, trigger};
