//! When an enemy strikes, with what, and whom that reaches.

mod arc;
mod arsenal;
mod geometry;
mod projectile;
mod shot;
mod swing;
mod tokens;

pub(crate) use arc::clear_throw;
pub(crate) use arsenal::Arsenal;
pub(crate) use geometry::{AttackGeometry, LEAN};
pub use projectile::{Impact, Projectile, SavedShot};
pub(crate) use shot::{Shooter, aim, lob_point, stray};
pub(crate) use swing::Swing;
pub use tokens::SavedTurn;
pub(crate) use tokens::{AttackTokens, TokenClaim, Turn};
