//! Choosing where to go.

mod board;
mod cover;
mod danger;
pub mod flee;
mod query;
mod retreat;
mod survey;

pub(crate) use board::{Board, Report, Sighting};
pub use cover::CROUCH_SHARE;
pub(crate) use cover::{COVER_ROUNDS, CoverSearch, CoverSpot};
pub use danger::Danger;
pub(crate) use danger::Evasion;
pub(crate) use query::PositionQuery;
pub(crate) use retreat::Retreat;
pub use survey::{Anchor, SightRule, Survey};
