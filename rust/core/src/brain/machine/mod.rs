//! One enemy's state machine, and what a host can ask and tell it.

mod aiming;
mod commands;
mod momentum;
mod outline;
mod own_behaviour;
mod own_rows;
mod questions;
mod reactions;
mod saved;
mod thinking;

pub use aiming::Release;
pub use commands::Refusal;
pub(crate) use momentum::BrainMomentum;
pub(crate) use outline::Outline;
pub use own_behaviour::Knowledge;
pub use saved::SavedBrain;
pub use thinking::Brain;
