//! Says why a model cannot be animated fully.

use super::driver::{is_still, length};
use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::AttackCue;
use enemy_ai_core::animation::ClipRole;
use std::cell::LazyCell;

const MOST_LISTED_CLIPS: usize = 100;
/// A model's only clip holds several moves if it is longer than this, in seconds.
const LONGEST_MOVE: f64 = 6.0;

/// One message for all that the user asks for in vain. A default that finds nothing is a mistake only if the model
/// seems to have that clip under another name.
pub fn missing_clips(repertoire: &Repertoire, settings: &Settings, attacks: &[AttackCue]) -> Option<String> {
    use ClipRole::*;
    let has = |role| repertoire.first(role, settings).is_some();
    let has_space = repertoire.gait_space(settings).is_some();
    if !has_space && !settings.blend_parameter.is_empty() {
        let paths: Vec<_> =
            repertoire.driver.blend_spaces().iter().map(|space| space.parameter.to_string()).collect();
        let (wanted, paths) =
            (&settings.blend_parameter, if paths.is_empty() { "none".into() } else { paths.join(", ") });
        return Some(format!(
            "There is no blend space at \"{wanted}\". Correct or clear blend_parameter. The blend spaces are: {paths}."
        ));
    }
    let spare = LazyCell::new(|| spare_moves(repertoire, settings, attacks));
    let lacks_gait = !has_space && !has(Walk) && !has(Run);
    let is_lifeless = lacks_gait && !has(Idle) && !spare.is_empty();
    let has_spare_gait = || spare.iter().any(|index| repertoire.measure(*index).ground_speed.is_some());
    let is_chosen = |role: ClipRole| *settings.name(role) != role.usual_name();
    let is_chosen_cycle = |role: ClipRole| is_chosen(role) && !has_space;
    let lacks_attack =
        (0..attacks.len()).any(|which| repertoire.for_attack(attacks, which, settings).is_empty());
    let needed = [
        ("idle_animation", Idle, is_chosen_cycle(Idle) || is_lifeless),
        ("walk_animation", Walk, is_chosen_cycle(Walk) || is_lifeless || lacks_gait && has_spare_gait()),
        ("run_animation", Run, is_chosen_cycle(Run)),
        ("back_animation", Back, is_chosen_cycle(Back)),
        ("strafe_left_animation", StrafeLeft, is_chosen_cycle(StrafeLeft)),
        ("strafe_right_animation", StrafeRight, is_chosen_cycle(StrafeRight)),
        ("jump_animation", Jump, is_chosen(Jump)),
        ("attack_animation", Melee, lacks_attack && (is_chosen(Melee) || !spare.is_empty())),
        ("hit_animation", Hit, is_chosen(Hit)),
        ("death_animation", Death, is_chosen(Death) && settings.ragdoll.is_none()),
    ];
    let roles = needed
        .into_iter()
        .filter(|row| row.2 && !has(row.1))
        .map(|row| (row.0, settings.name(row.1).clone()));
    let states = settings.state_animations.iter_shared().filter(|entry| repertoire.named(&entry.1).is_none());
    let missing: Vec<_> = (roles.chain(states.map(|entry| ("state_animations", entry.1))))
        .filter(|(_, name)| !name.is_empty())
        .map(|(property, name)| format!("\"{name}\" for {property}"))
        .collect();
    if missing.is_empty() {
        return lacks_travel(repertoire, settings).then(|| {
            "Its walk and its run are played on the spot, so root_motion does nothing. Turn it off, or export the clips with their motion.".into()
        });
    }
    if let Some(problem) = is_lifeless.then(|| uncut_take(repertoire)).flatten() {
        return Some(problem);
    }
    let names = repertoire.catalogue.names.iter().filter(|name| !name.is_empty() && *name != "RESET");
    let listed: Vec<_> = names.clone().take(MOST_LISTED_CLIPS).cloned().collect();
    let end = if names.count() > listed.len() { ", and more" } else { "" };
    Some(format!(
        "There is no animation {}. Add it, or correct or clear the property. The model has: {}{end}.",
        missing.join(", or "),
        listed.join(", ")
    ))
}

/// Some exporters put all of a model's moves on one timeline.
pub fn uncut_take(repertoire: &Repertoire) -> Option<String> {
    let mut moving = (0..repertoire.catalogue.names.len()).filter(|index| is_move(repertoire, *index));
    let only = moving.next().filter(|_| moving.next().is_none())?;
    (length(&*repertoire.driver.clip(only)?) > LONGEST_MOVE).then(|| {
        format!(
            "All its moves are in one clip, \"{}\". Double-click the model's file, select that clip, and cut it into Slices named idle, walk, attack and death.",
            repertoire.catalogue.names[only]
        )
    })
}

fn is_move(repertoire: &Repertoire, index: usize) -> bool {
    !repertoire.catalogue.names[index].is_empty()
        && repertoire.driver.clip(index).is_none_or(|clip| !is_still(&clip))
}

/// Those that it never plays.
fn spare_moves(repertoire: &Repertoire, settings: &Settings, attacks: &[AttackCue]) -> Vec<usize> {
    let mut used: Vec<usize> =
        ClipRole::ALL.iter().flat_map(|role| repertoire.for_role(*role, settings).to_vec()).collect();
    used.extend((0..attacks.len()).flat_map(|which| repertoire.for_attack(attacks, which, settings)));
    used.extend(settings.state_animations.iter_shared().filter_map(|entry| repertoire.named(&entry.1)));
    (0..repertoire.catalogue.names.len())
        .filter(|index| !used.contains(index) && is_move(repertoire, *index))
        .collect()
}

fn lacks_travel(repertoire: &Repertoire, settings: &Settings) -> bool {
    let in_space = repertoire.gait_space(settings).map(|space| space.clips()).unwrap_or_default();
    let moves =
        [ClipRole::Walk, ClipRole::Run].into_iter().filter_map(|role| repertoire.first(role, settings));
    let mut clips = moves
        .filter_map(|index| repertoire.driver.clip(index))
        .chain(in_space.iter().filter_map(|name| repertoire.clip_named(name)));
    settings.root_motion && !clips.any(|clip| repertoire.model.measure(&clip).travel.is_some())
}
