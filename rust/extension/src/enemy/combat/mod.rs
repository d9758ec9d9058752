//! Targets, attacks and health, and damage to and from a game's own scripts.

pub mod attacks;
mod damage;
mod damage_method;
pub mod drops;
pub mod effects;
pub mod health;
mod hurt_method;
pub mod hurtbox;
mod incoming_hit;
mod knockback;
mod landing;
pub mod phases;
mod splitting;
pub mod stomp;
mod support;
pub mod targets;
pub mod team;
pub mod variants;

pub use damage::DamageRoute;
pub use damage_method::{Delivery, call_damage_method, has_damage_method};
pub use hurt_method::{add_hurt_method, hurt_method_mistake, read_hit};
pub use incoming_hit::IncomingHit;
pub use knockback::knock_back;
pub use landing::{Dealer, land};
pub use support::Supporter;
