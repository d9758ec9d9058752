//! Undoes what the death animation did.

use crate::support::scene;
use godot::classes::AnimationPlayer;
use godot::prelude::*;

/// This reaches scripts.
pub fn rewind_animations(root: &Gd<Node>) {
    scene::descendants(root).into_iter().filter(Gd::is_instance_valid).for_each(rewind);
    #[cfg(d3)]
    for mut skeleton in Some(root)
        .filter(|it| it.is_instance_valid())
        .into_iter()
        .flat_map(|it| scene::descendants::<godot::classes::Skeleton3D>(it))
    {
        skeleton.reset_bone_poses();
    }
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
