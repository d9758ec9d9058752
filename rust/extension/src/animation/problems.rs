//! Says why a model cannot be animated fully.

use super::repertoire::Repertoire;
use super::settings::Settings;
use super::subject::AttackCue;
use enemy_ai_core::animation::ClipRole;

pub const NO_SUCH_CLIP: &str = "There is no animation";
const MOST_LISTED_CLIPS: usize = 100;

/// One message for all that the settings ask for in vain.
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
    let is_chosen = |role: ClipRole| *settings.name(role) != role.usual_name() && !has_space;
    let lacks_attack =
        (0..attacks.len()).any(|which| repertoire.for_attack(attacks, which, settings).is_empty());
    let needed = [
        ("idle_animation", Idle, !has_space),
        ("walk_animation", Walk, !has_space && !has(Run)),
        ("back_animation", Back, is_chosen(Back)),
        ("strafe_left_animation", StrafeLeft, is_chosen(StrafeLeft)),
        ("strafe_right_animation", StrafeRight, is_chosen(StrafeRight)),
        ("jump_animation", Jump, is_chosen(Jump)),
        ("attack_animation", Melee, lacks_attack),
        ("hit_animation", Hit, settings.flinch_angle == 0.0),
        ("death_animation", Death, settings.ragdoll.is_none()),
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
    let names = repertoire.catalogue.names.iter().filter(|name| !name.is_empty() && *name != "RESET");
    let listed: Vec<_> = names.clone().take(MOST_LISTED_CLIPS).cloned().collect();
    let end = if names.count() > listed.len() { ", and more" } else { "" };
    Some(format!(
        "{NO_SUCH_CLIP} {}. Add it, or correct or clear the property. The model has: {}{end}.",
        missing.join(", or "),
        listed.join(", ")
    ))
}

/// A model whose every move is in use simply has no more, which is not worth a warning in play.
pub fn has_unused_moves(repertoire: &Repertoire, settings: &Settings, attacks: &[AttackCue]) -> bool {
    let mut used: Vec<usize> =
        ClipRole::ALL.iter().flat_map(|role| repertoire.for_role(*role, settings).to_vec()).collect();
    used.extend((0..attacks.len()).flat_map(|which| repertoire.for_attack(attacks, which, settings)));
    used.extend(settings.state_animations.iter_shared().filter_map(|entry| repertoire.named(&entry.1)));
    let mut names = repertoire.catalogue.names.iter().enumerate();
    names.any(|(index, name)| !used.contains(&index) && !name.is_empty() && name != "RESET")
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
