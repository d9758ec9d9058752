//! The parts of a fight that involve more than one brain: taking turns, and shots.

mod shot;
mod turns;

pub use shot::{Shooter, aim};
pub use turns::{Turn, Turns};
