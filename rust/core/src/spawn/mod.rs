//! When and where enemies appear.

mod places;
mod schedule;

pub use places::{Area, Places};
pub use schedule::{Pace, Schedule};
