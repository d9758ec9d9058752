//! Flying and swimming: searches through the free space, and steering.

mod flier;
mod flight;
mod navigator;
mod search;

pub use flier::Flier;
