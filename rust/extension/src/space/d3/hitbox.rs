//! The areas that a swing makes live.

use crate::support::scene;
use enemy_ai_core::base::body::Shape;
use godot::classes::{Area3D, BoxShape3D, CollisionShape3D};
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
pub fn in_front_of(shape: &Shape, reach: f32, body_scale: Vector3, uses_model_front: bool) -> Gd<Area3D> {
    let reach = reach.max(SHORTEST_REACH);
    let mut volume = BoxShape3D::new_gd();
    volume.set_size(Vector3::new(shape.half_width() * 2.0, shape.height, reach) / body_scale.abs());
    let ahead = if uses_model_front { reach } else { -reach };
    let mut collision = CollisionShape3D::new_alloc();
    collision.set_shape(&volume);
    collision
        .set_position(Vector3::new(0.0, shape.height * 0.5 - shape.origin_height, ahead * 0.5) / body_scale);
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
