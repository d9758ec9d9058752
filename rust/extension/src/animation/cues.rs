//! The clips that spots and steps ask for by name.

use super::driver::length;
use super::repertoire::Repertoire;
use super::settings::Animator;
use crate::support::{report, scene};
use enemy_ai_core::base::symbol::Symbol;
use enemy_ai_core::brain::ClipCue;
use godot::prelude::*;

/// Warns of one that the model lacks.
pub(super) fn find_cued(repertoire: &Repertoire, cue: ClipCue) -> Option<usize> {
    let found = repertoire.catalogue.for_activity(cue.name);
    if found.is_none() && !cue.is_guess {
        report::warn_once(repertoire.model.body.instance_id(), &lacking(cue.name));
    }
    found
}

fn lacking(clip: Symbol) -> String {
    format!(
        "it has no animation \"{}\", which an AISpot or an AIStep asks for. Add that to its model, or correct the clip.",
        clip.name()
    )
}

/// In seconds. `None`, with a warning, if the body cannot play it.
pub fn cue_length(body: &Gd<Node>, cue: ClipCue) -> Option<f32> {
    let Some(animator) =
        scene::children::<Node>(body).find_map(|child| child.try_dynify::<dyn Animator>().ok())
    else {
        report::warn_once(
            body.instance_id(),
            "it skips the clips of its steps, because it has no AIAnimator. Add one.",
        );
        return None;
    };
    let repertoire =
        Repertoire::find(animator.dyn_bind().mixer(), body.clone().try_cast().ok()?, false).ok()?;
    Some(length(&*repertoire.driver.clip(find_cued(&repertoire, cue)?)?) as f32)
}
