//! A dead enemy falls into pieces of its own kind. This reaches scripts.

use super::variants;
use crate::enemy::view::{NodeView, Piece};
use crate::resources::AIVariant;
use crate::space::{self, Spatial};
use crate::support::{report, scene};
use enemy_ai_core::base::math::at_height;
use enemy_ai_core::config::Attack;
use enemy_ai_core::rules::effects::piece_offsets;
use godot::prelude::*;

/// Whoever has made the enemy makes its pieces.
pub(super) fn split(view: &NodeView, attack: &Attack) -> Option<()> {
    let variant = AIVariant::of(&attack.piece_of(variants::worn(view).as_deref())?);
    let (body, shape) = (view.body().filter(Spatial::is_in_tree)?, view.with_rig(|rig| rig.mover.shape())?);
    let (feet, yaw) = (shape.feet(body.position()?), body.facing(view.setup().uses_model_front));
    for offset in piece_offsets(attack.summon_count, shape.radius) {
        let piece = Piece { feet: feet + at_height(offset, 0.0), yaw, variant: variant.clone() };
        let spawned = view
            .links()
            .membership
            .as_ref()
            .filter(|it| it.has_spawner())
            .map(|it| it.ask_for(piece.clone()));
        spawned.or_else(|| add_beside(view, &body, piece))?;
    }
    Some(())
}

fn add_beside(view: &NodeView, body: &Spatial, Piece { feet, variant, .. }: Piece) -> Option<()> {
    let path = body.is_in_tree().then(|| body.get_scene_file_path())?;
    if path.is_empty() {
        let problem = "it does not split, because its body is not the root of a scene file. Save it as a scene, or set summon_spawner.";
        report::warn_once(view.node_id, problem);
        return None;
    }
    let (piece, mut parent) = (space::instantiate(&try_load(&path).ok()?, body.space())?, body.get_parent()?);
    let Some(brain) = NodeView::on(&piece) else {
        scene::free_orphan(piece);
        return None;
    };
    let (profile, target) = (view.setup().profile.clone(), view.setup().assigned_target);
    brain.configure(|setup| (setup.profile, setup.assigned_target) = (profile, target));
    variants::set(&brain, Some(variant));
    brain.brain(|brain| brain.hunt());
    parent.add_child_ex(&*piece).force_readable_name(true).done();
    if piece.is_in_tree() && body.is_in_tree() {
        piece.put(feet + glam::Vec3::Y * piece.measure().origin_height, body.yaw(), true);
    }
    Some(())
}
