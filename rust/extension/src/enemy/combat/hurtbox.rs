//! The areas that say which part of a body was hit.

use crate::space::d3::body;
use crate::support::convert::to_engine;
use crate::support::scene;
use glam::Vec3;
use godot::classes::Area3D;
use godot::prelude::*;

pub use crate::space::d3::body::{HURTBOX as CLASS, hurtboxes as under};

/// The first that an attack passes through on its way in. Layers do not matter.
pub fn struck(victim: &Gd<Node3D>, point: Vec3, direction: Vec3) -> Option<Gd<Area3D>> {
    let areas = under(&scene::owning_body(victim.clone()));
    let shape = areas.first().map(|_| body::measure(victim))?;
    let reach = direction * (shape.radius * 2.0 + shape.height);
    let (from, to) = (to_engine(point - reach), to_engine(point + reach));
    let entered =
        areas.into_iter().filter_map(|area| Some((body::ray_entry(&area.clone().upcast(), from, to)?, area)));
    entered.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
}

/// Returns the damage that gets through. This reaches scripts.
pub fn pass_through(mut area: Gd<Area3D>, amount: f64, source: &Option<Gd<Node>>) -> f64 {
    let amount = amount * area.get("damage_multiplier").try_to::<f64>().unwrap_or(1.0);
    area.emit_signal("hit", vslice![amount, source.clone().filter(Gd::is_instance_valid)]);
    amount
}
