//! How a horde's model wants to be shown. An enemy's own scene says so through its brain and its `AIAnimator`.

use crate::animation::{Settings, animator_of};
use crate::enemy::NodeView;
use crate::space::d3;
use crate::support::scene;
use glam::{Affine3A, Vec3};
use godot::classes::{AnimationLibrary, AnimationMixer, AnimationPlayer, AnimationTree};
use godot::prelude::*;

pub(super) struct Model {
    pub settings: Settings,
    pub player: Option<Gd<AnimationPlayer>>,
    pub uses_model_front: bool,
    /// How far its origin is above its feet.
    origin_height: f32,
}

impl Model {
    /// This may move the root.
    pub fn of(root: &Gd<Node3D>, uses_model_front: bool) -> Self {
        let (settings, chosen) = animator_of(root)
            .map_or((Settings::usual(), None), |it| (it.dyn_bind().settings(), it.dyn_bind().mixer()));
        let first_player = || scene::descendants::<AnimationPlayer>(root).into_iter().next().map(Gd::upcast);
        let mixer = chosen.or_else(first_player).or_else(|| scene::descendants(root).into_iter().next());
        let brain = NodeView::on(root);
        if brain.is_some() {
            // A spawner, too, keeps only the scale of a body.
            root.clone().set_transform(Transform3D::IDENTITY.scaled(root.get_scale()));
        }
        Self {
            settings,
            player: mixer.and_then(player_for),
            uses_model_front: brain.as_ref().map_or(uses_model_front, |brain| brain.setup().uses_model_front),
            origin_height: brain.map_or(0.0, |_| d3::spatial(root.clone()).measure().origin_height),
        }
    }

    /// Stands it on the origin, facing +Z.
    pub fn space(&self) -> Affine3A {
        Affine3A::from_translation(Vec3::Y * self.origin_height)
            * Affine3A::from_rotation_y(if self.uses_model_front { 0.0 } else { std::f32::consts::PI })
    }
}

/// A tree's clips are baked one by one, without its blending.
fn player_for(mixer: Gd<AnimationMixer>) -> Option<Gd<AnimationPlayer>> {
    let mut tree = match mixer.try_cast::<AnimationTree>() {
        Ok(tree) => tree,
        Err(other) => return other.try_cast().ok(),
    };
    if !tree.get_animation_player().is_empty() {
        return tree.get_node_or_null(&tree.get_animation_player())?.try_cast().ok();
    }
    let mut player = AnimationPlayer::new_alloc();
    tree.add_sibling(&player);
    player.set_root_node(&tree.get_root_node());
    for name in tree.get_animation_library_list().iter_shared() {
        let library: Option<Gd<AnimationLibrary>> = tree.get_animation_library(&name);
        player.add_animation_library(&name, library.as_ref());
    }
    Some(player)
}
