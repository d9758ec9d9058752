//! The clips that spots and steps ask for by name.

use super::driver::length;
use super::repertoire::Repertoire;
use super::settings::Animator;
use crate::support::{report, scene};
use enemy_ai_core::brain::ClipCue;
use godot::prelude::*;

pub fn animator_of(body: &Node) -> Option<DynGd<Node, dyn Animator>> {
    scene::children::<Node>(body).find_map(|child| child.try_dynify().ok())
}

/// Warns of one that the model lacks.
pub(super) fn find_cued(repertoire: &Repertoire, cue: ClipCue) -> Option<usize> {
    let found = repertoire.catalogue.for_activity(cue.name);
    if found.is_none() && !cue.is_guess {
        let message = format!(
            "it has no animation \"{}\", which an AISpot or an AIStep asks for. Add that to the model, or correct the clip.",
            cue.name.name()
        );
        report::warn_once(animator_of(&repertoire.model.body)?.instance_id(), &message);
    }
    found
}

/// In seconds. `None`, with a warning, if the body of this brain cannot play it.
pub fn cue_length(brain: &Gd<Node>, cue: ClipCue) -> Option<f32> {
    let body = brain.get_parent()?;
    let Some(animator) = animator_of(&body) else {
        report::warn_once(
            brain.instance_id(),
            "it skips the clips of its steps, because its body has no AIAnimator. Add one.",
        );
        return None;
    };
    let repertoire = Repertoire::find(animator.dyn_bind().mixer(), body, false).ok()?;
    Some(length(&*repertoire.driver.clip(find_cued(&repertoire, cue)?)?) as f32)
}
