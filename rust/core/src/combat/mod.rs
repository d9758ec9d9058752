//! Health, hits, shots and attack tokens.

mod arc;
mod damage_call;
mod health;
mod hit;
mod projectile;
mod shot;
mod tokens;

pub(crate) use arc::clear_throw;
pub use damage_call::{Argument, Parameter, ParameterType, damage_arguments};
pub use health::Health;
pub use hit::{Hit, SwingVictims};
pub use projectile::{Impact, Projectile};
pub use shot::{Shooter, aim};
pub(crate) use shot::{cylinder_entry, lob_point, stray};
pub(crate) use tokens::TokenClaim;
pub use tokens::{AttackTokens, Turn};

#[deprecated(note = "use `AttackTokens`")]
pub type Turns = AttackTokens;
