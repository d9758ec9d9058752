//! Damage between our enemies and a game's own weapons and health.

mod damage_method;
mod hurt_method;
pub mod hurtbox;
mod life_signs;

pub use damage_method::{Delivery, call_damage_method, has_damage_method};
pub use hurt_method::{add_hurt_method, hurt_method_mistake, read_hit};
pub use life_signs::{LifeSigns, poll_life_signs};
