//! Says why a model cannot be animated at all.

use super::catalogue::Catalogue;
use super::joint::{Joint, is_transform_track};
use super::measures::Model;
use godot::classes::{Animation, AnimationMixer};
use godot::prelude::*;

pub const NO_CLIPS: &str =
    "has no clips. Import the model with its animations, or add an animation library to it.";

fn reaches(root: &Node, clip: &Animation, track: i32) -> bool {
    match clip.track_get_type(track) {
        kind if is_transform_track(kind) => Joint::of_track(root, clip, track).is_some(),
        _ => root.get_node_or_null(&clip.track_get_path(track)).is_some(),
    }
}

/// The engine would warn of every track in turn, so such a mixer is never started.
pub fn why_unplayable(mixer: &AnimationMixer, model: &Model, catalogue: &Catalogue) -> Option<String> {
    let (name, clips) = (mixer.get_name(), mixer.get_animation_list());
    if clips.as_slice().iter().all(|clip| *clip == "RESET") {
        return Some(format!("\"{name}\" {NO_CLIPS}"));
    }
    if catalogue.names.is_empty() {
        return Some("its AnimationTree has no state machine, blend space or one-shot. Add one, and connect it to the output.".into());
    }
    let clips = clips.as_slice().iter().filter_map(|clip| mixer.get_animation(&StringName::from(clip)));
    let mut tracks =
        clips.flat_map(|clip| (0..clip.get_track_count()).map(move |track| (clip.clone(), track))).peekable();
    let path = tracks.peek().map(|(clip, track)| clip.track_get_path(*track))?;
    if tracks.any(|(clip, track)| reaches(&model.root, &clip, track)) {
        return None;
    }
    let (is_bone, has_node) = (path.get_subname_count() > 0, model.root.get_node_or_null(&path).is_some());
    let is_for_skeleton = is_bone && path.to_string().to_lowercase().contains("skeleton");
    Some(match &model.skeleton {
        None if is_for_skeleton => format!(
            "its clips move bones, such as \"{path}\", but the model has no Skeleton3D. Import it with its skeleton."
        ),
        Some(_) if has_node => format!(
            "its clips move bones that the skeleton lacks, such as \"{path}\". Retarget the model and the clips to one bone map."
        ),
        _ => format!(
            "the track paths of its clips, such as \"{path}\", lead to no node. Correct the root_node of \"{name}\", or the names of the model's nodes."
        ),
    })
}
