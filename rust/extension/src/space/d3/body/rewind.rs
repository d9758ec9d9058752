//! Undoes what the death animation did.

use crate::support::scene;
use godot::classes::{AnimationPlayer, Skeleton3D};
use godot::prelude::*;

/// This reaches scripts.
pub fn rewind_animations(root: &Node) {
    let (players, skeletons) = (scene::descendants(root), scene::descendants::<Skeleton3D>(root));
    players.into_iter().filter(Gd::is_instance_valid).for_each(rewind);
    skeletons.into_iter().filter(Gd::is_instance_valid).for_each(|mut skeleton| skeleton.reset_bone_poses());
}

fn rewind(mut player: Gd<AnimationPlayer>) {
    if player.has_animation("RESET") {
        player.play_ex().name("RESET").custom_blend(0.0).done();
        player.advance(0.0);
    }
    player.stop();
    let autoplay = player.get("autoplay").stringify();
    if !autoplay.is_empty() {
        player.play_ex().name(&StringName::from(&autoplay)).done();
    }
}
