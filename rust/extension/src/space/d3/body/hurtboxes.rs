//! Finds the hurtboxes on a body.

use super::shape::{measure, ray_entry};
use crate::space::d3::hierarchy::owning_body;
use crate::support::convert::to_engine;
use crate::support::hurtboxes::{HURTBOX, any_hurtboxes};
use crate::support::scene;
use glam::Vec3;
use godot::classes::Area3D;
use godot::prelude::*;

/// Without those of another body that it carries.
pub fn hurtboxes(body: &Gd<Node3D>) -> Vec<Gd<Area3D>> {
    if !any_hurtboxes(body) {
        return Vec::new();
    }
    let is_own = |area: &Gd<Area3D>| {
        let owner = owning_body(area.clone().upcast());
        owner == area.clone().upcast() || !body.is_ancestor_of(&owner)
    };
    scene::descendants::<Area3D>(body)
        .into_iter()
        .filter(|area| area.is_class(HURTBOX) && is_own(area))
        .collect()
}

/// The first that an attack passes through on its way in. Layers do not matter.
pub fn struck_hurtbox(victim: &Gd<Node3D>, point: Vec3, direction: Vec3) -> Option<Gd<Area3D>> {
    let areas = hurtboxes(&owning_body(victim.clone()));
    let shape = areas.first().map(|_| measure(victim))?;
    let reach = direction * (shape.radius * 2.0 + shape.height);
    let (from, to) = (to_engine(point - reach), to_engine(point + reach));
    let entered =
        areas.into_iter().filter_map(|area| Some((ray_entry(&area.clone().upcast(), from, to)?, area)));
    entered.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
}
