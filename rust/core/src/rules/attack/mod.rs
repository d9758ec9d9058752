//! When an enemy strikes, with what, and whom that reaches.

mod arc;
mod arsenal;
mod geometry;
mod projectile;
mod shot;
mod swing;
mod tokens;
mod verdict;
mod volley;
mod zone;

pub(crate) use arc::clear_throw;
pub(crate) use arsenal::{Arsenal, COMBO_WINDOW};
pub(crate) use geometry::{AttackGeometry, LEAN, VERTICAL_REACH, strike_radius};
pub(crate) use projectile::flight_range;
pub use projectile::{Impact, Projectile, SavedShot};
pub(crate) use shot::{SHOT_RADIUS, Shooter, aim, is_within_aim, limit_aim, lob_point, spread};
pub(crate) use swing::Swing;
pub use tokens::SavedTurn;
pub(crate) use tokens::{AttackTokens, TokenClaim, Turn};
pub use verdict::{Verdict, Verdicts};
pub use volley::{Aim, Shots, Volley};
pub(crate) use zone::steps_along;
pub use zone::{Patch, Telegraph, Zone};
