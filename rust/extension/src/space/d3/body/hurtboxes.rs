//! Finds the hurtboxes on a body.

use crate::support::scene;
use godot::classes::Area3D;
use godot::prelude::*;

pub const HURTBOX: &str = "AIHurtbox";
/// Each is in this group, so that a game that has none is never searched.
pub const HURTBOX_GROUP: &str = "_ai_hurtboxes";

pub fn any_hurtboxes(near: &Node) -> bool {
    near.is_inside_tree() && near.get_tree().has_group(HURTBOX_GROUP)
}

/// Without those of another body that it carries.
pub fn hurtboxes(body: &Gd<Node3D>) -> Vec<Gd<Area3D>> {
    if !any_hurtboxes(body) {
        return Vec::new();
    }
    let is_own = |area: &Gd<Area3D>| {
        let owner = scene::owning_body(area.clone().upcast());
        owner == area.clone().upcast() || !body.is_ancestor_of(&owner)
    };
    scene::descendants::<Area3D>(body)
        .into_iter()
        .filter(|area| area.is_class(HURTBOX) && is_own(area))
        .collect()
}
