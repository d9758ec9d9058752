//! Resizes a body. The size is kept on the node, so that a copy of it is not resized twice.

use super::shape::measure;
use crate::support::scene;
use godot::prelude::*;

const SIZE: &str = "_ai_size";

fn size_of(body: &Gd<Node3D>) -> f32 {
    body.has_meta(SIZE).then(|| body.get_meta(SIZE).try_to().ok()).flatten().unwrap_or(1.0)
}

/// Physics takes the scale from a rigid body, so its children get it.
fn keeps_scale(body: &Gd<Node3D>) -> bool {
    !body.is_class("RigidBody3D")
}

pub fn size_in_scale(body: &Gd<Node3D>) -> f32 {
    if keeps_scale(body) { size_of(body) } else { 1.0 }
}

pub fn set_size(mut body: Gd<Node3D>, size: f32) {
    let factor = size / size_of(&body);
    if factor == 1.0 {
        return;
    }
    body.set_meta(SIZE, &size.to_variant());
    let feet = Vector3::DOWN * measure(&body).origin_height;
    let grow = |transform: Transform3D, from: Vector3| Transform3D {
        basis: transform.basis * factor,
        origin: from + (transform.origin - from) * factor,
    };
    if keeps_scale(&body) {
        let transform = body.get_transform();
        return body.set_transform(grow(transform, transform.origin + feet));
    }
    for mut child in scene::children::<Node3D>(&body).filter(|child| !child.is_set_as_top_level()) {
        let transform = child.get_transform();
        child.set_transform(grow(transform, feet));
    }
}
