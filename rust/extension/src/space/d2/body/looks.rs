//! Resizes and tints a body. Both are noted on the node, so that a copy of it is not changed twice.

use crate::support::scene;
use glam::Vec3;
use godot::prelude::*;

const SIZE: &str = "_ai_size";
const PLAIN_COLOR: &str = "_ai_plain_color";

fn size_of(body: &Gd<Node2D>) -> f32 {
    body.get_meta_ex(SIZE).default(&1.0.to_variant()).done().try_to().unwrap_or(1.0)
}

/// Physics takes the scale from a rigid body, so its children get it.
pub fn size_in_scale(body: &Gd<Node2D>) -> f32 {
    if body.is_class("RigidBody2D") { 1.0 } else { size_of(body) }
}

pub fn set_size(mut body: Gd<Node2D>, size: f32) {
    let factor = Vector2::splat(size / size_of(&body));
    if factor == Vector2::ONE {
        return;
    }
    body.set_meta(SIZE, &size.to_variant());
    if !body.is_class("RigidBody2D") {
        return body.apply_scale(factor);
    }
    for mut child in scene::children::<Node2D>(&body).filter(|child| !child.is_set_as_top_level()) {
        let transform = child.get_transform();
        child.set_transform(transform.scaled(factor));
    }
}

/// Its opacity stays as it is.
pub fn set_tint(mut body: Gd<Node2D>, tint: Vec3) {
    let (shown, is_tinted) = (body.get_modulate(), body.has_meta(PLAIN_COLOR));
    if is_tinted || tint != Vec3::ONE {
        let plain = is_tinted.then(|| body.get_meta(PLAIN_COLOR).try_to().ok()).flatten().unwrap_or(shown);
        body.set_meta(PLAIN_COLOR, &if tint == Vec3::ONE { Variant::nil() } else { plain.to_variant() });
        body.set_modulate((plain * Color::from_rgb(tint.x, tint.y, tint.z)).with_alpha(shown.a));
    }
}
