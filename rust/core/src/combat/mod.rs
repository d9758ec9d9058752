//! Health, hits, shots and attack tokens.

mod health;
mod shot;
mod tokens;

pub use health::Health;
pub use shot::{Shooter, aim};
pub use tokens::{AttackTokens, Turn};

#[deprecated(note = "use `AttackTokens`")]
pub type Turns = AttackTokens;
