//! Walking: following paths, keeping apart, jumping links and working loose.

mod fall;
mod feeler;
mod follower;
mod foothold;
mod jump;
mod lanes;
mod long_body;
mod steering;
mod stride;
mod stuck;
mod walker;

pub(crate) use fall::Fall;
pub(crate) use feeler::{CLOSING_IN_DISTANCE, is_closing_in, sweep};
pub(crate) use follower::{arrival, arrival_distance};
pub(crate) use foothold::is_stranded;
pub(crate) use jump::Jump;
pub use walker::Walker;
