//! Lowers a body's collider, so that the game's own shots pass over it behind low cover.

use crate::support::scene;
use enemy_ai_core::tactics::CROUCH_SHARE;
use godot::prelude::*;

/// Each collision shape's node, with the shape and the height that it has upright.
pub struct Crouch(Vec<(Gd<Node3D>, Variant, f32)>);

impl Crouch {
    /// `feet` is the height of the feet in the body's own space.
    pub fn start(body: &Gd<Node3D>, feet: f32) -> Self {
        let lower = |mut node: Gd<Node3D>| {
            // Other bodies share the upright shape.
            let (upright, place) = (node.get("shape"), node.get_position());
            let mut shape = upright.try_to::<Gd<Resource>>().ok()?.duplicate_resource();
            if let Ok(height) = shape.get("height").try_to::<f32>() {
                shape.set("height", &(height * CROUCH_SHARE).to_variant());
            } else {
                let size = shape.get("size").try_to::<Vector3>().ok()?;
                shape.set("size", &(size * Vector3::new(1.0, CROUCH_SHARE, 1.0)).to_variant());
            }
            node.set("shape", &shape.to_variant());
            node.set_position(Vector3 { y: feet + (place.y - feet) * CROUCH_SHARE, ..place });
            Some((node, upright, place.y))
        };
        Self(
            scene::children::<Node3D>(body)
                .filter(|node| node.is_class("CollisionShape3D"))
                .filter_map(lower)
                .collect(),
        )
    }

    pub fn end(self) {
        for (mut node, shape, y) in self.0.into_iter().filter(|part| part.0.is_instance_valid()) {
            let place = node.get_position();
            node.set("shape", &shape);
            node.set_position(Vector3 { y, ..place });
        }
    }
}
