//! How a hurtbox is known, in any space.

use godot::prelude::*;

pub const HURTBOX: &str = "AIHurtbox";
/// Each is in this group, so that a game that has none is never searched.
pub const HURTBOX_GROUP: &str = "_ai_hurtboxes";

pub fn any_hurtboxes(near: &Node) -> bool {
    near.is_inside_tree() && near.get_tree().has_group(HURTBOX_GROUP)
}
