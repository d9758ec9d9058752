//! Playing a body's animations.

mod player;

pub use player::{Cue, Player};
