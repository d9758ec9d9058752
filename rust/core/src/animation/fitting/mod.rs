//! Fits an enemy to a model of any shape: the way that it faces, its collider and its hurtboxes.

mod facing;
mod hurtboxes;
mod posed_model;
#[cfg(test)]
mod tests;
mod trunk;

pub use facing::front_of;
pub use hurtboxes::{Hurtbox, hurtboxes_of};
pub use posed_model::{ModelJoint, PosedModel};
pub use trunk::{Trunk, trunk_of};
