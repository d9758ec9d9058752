//! Finds the hurtboxes on a body.

use super::shape::{measure, ray_entry};
use crate::space::d3::convert::to_engine;
use crate::space::d3::hierarchy::{collider_of, owning_body};
use crate::support::hurtboxes::{HURTBOX, any_hurtboxes};
use crate::support::registry;
use crate::support::scene;
use glam::Vec3;
use godot::classes::{Area3D, CollisionObject3D};
use godot::prelude::*;

/// Without those of another body that it carries.
fn hurtboxes(body: &Gd<Node3D>) -> Vec<Gd<Area3D>> {
    if !any_hurtboxes(body) {
        return Vec::new();
    }
    let is_own = |area: &Gd<Area3D>| {
        let owner = owning_body(area.clone().upcast());
        owner == area.clone().upcast() || !body.is_ancestor_of(&owner)
    };
    scene::descendants::<Area3D>(body)
        .into_iter()
        .filter(|area| registry::is(area, HURTBOX) && is_own(area))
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

/// The collider and the hurtboxes of a corpse, which nothing may touch, with the layers that they had.
pub struct Untouchable(Vec<(Gd<CollisionObject3D>, u32)>);

impl Untouchable {
    pub fn start(body: &Gd<Node3D>) -> Self {
        let parts = collider_of(body).into_iter().chain(hurtboxes(body).into_iter().map(Gd::upcast));
        let clear = |mut collider: Gd<CollisionObject3D>| {
            let layer = collider.get_collision_layer();
            collider.set_collision_layer(0);
            (collider, layer)
        };
        Self(parts.map(clear).collect())
    }

    pub fn end(self) {
        for (mut collider, layer) in self.0.into_iter().filter(|it| it.0.is_instance_valid()) {
            collider.set_collision_layer(layer);
        }
    }
}
