//! What a hit on one part of a body does.

use godot::prelude::*;

pub use crate::support::hurtboxes::HURTBOX as CLASS;

/// Returns the damage that gets through. This reaches scripts.
pub fn pass_through(mut area: Gd<Node>, amount: f64, source: &Option<Gd<Node>>) -> f64 {
    let amount = amount * area.get("damage_multiplier").try_to::<f64>().unwrap_or(1.0);
    area.emit_signal("hit", vslice![amount, source.clone().filter(Gd::is_instance_valid)]);
    amount
}
