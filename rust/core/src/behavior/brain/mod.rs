//! One agent's state machine, and what a host can ask and tell it.

mod commands;
mod machine;
mod questions;
mod saved;

pub use commands::Refusal;
pub use machine::Brain;
pub use saved::SavedBrain;
