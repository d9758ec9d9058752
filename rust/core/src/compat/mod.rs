//! The paths, names and ways of the first release.
//!
//! `combat::Turns` and `spawn::Campaign` belong here too, but their modules have kept their paths.

mod map;
mod methods;
mod paths;
mod tick;

pub use paths::*;
