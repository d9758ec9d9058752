//! The paths and names of the first release.

mod methods;
mod paths;

pub use paths::*;
