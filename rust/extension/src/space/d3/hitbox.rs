//! The areas that a swing makes live.

use super::body;
use super::probes::Cuboid;
use crate::support::scene;
use enemy_ai_core::base::body::Shape;
use godot::classes::{Area3D, CollisionShape3D};
use godot::prelude::*;

const CLASS: &str = "AIHitbox";
/// Physics refuses a box with no depth, in metres.
const SHORTEST_REACH: f32 = 0.1;

pub fn set_live(area: &mut Gd<Area3D>, live: bool) {
    area.set_monitoring(live);
    if area.is_instance_valid() {
        area.set_monitorable(live);
    }
}

/// A box in front of a body, as tall as it is.
pub fn in_front_of(body: &Gd<Node3D>, shape: &Shape, reach: f32, uses_model_front: bool) -> Gd<Area3D> {
    let (size, position) = body::reach_box(body, shape, reach.max(SHORTEST_REACH), uses_model_front);
    let (mut volume, mut collision) = (Cuboid::new_gd(), CollisionShape3D::new_alloc());
    volume.set_size(size);
    collision.set_shape(&volume);
    collision.set_position(position);
    let mut area = scene::create::<Area3D>(CLASS);
    area.set_collision_layer(0);
    area.set_collision_mask(u32::MAX);
    area.add_child(&collision);
    area
}

pub(super) fn under(body: &Node) -> Vec<InstanceId> {
    let is_hitbox = |area: &Gd<Area3D>| area.is_class(CLASS) && !area.is_queued_for_deletion();
    scene::descendants(body).into_iter().filter(is_hitbox).map(|area| area.instance_id()).collect()
}

/// The bodies and the hurt boxes in it.
pub(super) fn touched(area: &Area3D) -> Vec<Gd<Node3D>> {
    if !area.is_monitoring() {
        return Vec::new();
    }
    let (bodies, areas) = (area.get_overlapping_bodies(), area.get_overlapping_areas());
    let areas = areas.iter_shared().filter(|other| !other.is_class(CLASS)).map(Gd::upcast);
    bodies.iter_shared().chain(areas).collect()
}
