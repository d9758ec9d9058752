//! A horde in words, for the debugger.

use crate::runtime::history::name_of;
use crate::space::actor_node;
use crate::support::convert::lookup;
use enemy_ai_core::config::StateId;
use enemy_ai_core::horde::{EnemyInfo, Horde};
use godot::prelude::*;
use std::collections::BTreeMap;

fn states(horde: &Horde) -> String {
    let counts = StateId::BUILT_IN
        .map(|(state, name)| (horde.all().filter(|enemy| enemy.state == state).count(), name));
    let parts: Vec<_> =
        counts.iter().filter(|part| part.0 > 0).map(|(count, name)| format!("{count} {name}")).collect();
    if parts.is_empty() { "empty".into() } else { parts.join(", ") }
}

/// Its name, its states, and one of its targets.
pub(super) fn summary(horde: &Horde, node: InstanceId) -> [String; 3] {
    let name = lookup::<Node>(Some(node)).map(|node| node.get_name().to_string());
    let target =
        horde.all().find_map(|enemy| actor_node(enemy.target?)).map(|node| node.get_name().to_string());
    [name.unwrap_or_default(), states(horde), target.unwrap_or_default()]
}

/// As [`summary`], for one member.
pub(super) fn summary_of_member(member: &EnemyInfo) -> [String; 3] {
    [
        format!("    #{}", member.id.0),
        member.state.name().to_string(),
        member.target.map(name_of).unwrap_or_default(),
    ]
}

/// Pairs of a heading and a sentence.
pub(super) fn details(horde: &Horde) -> Vec<(&'static str, String)> {
    let [hunting, promoted] =
        [horde.all().filter(|enemy| enemy.target.is_some()).count(), horde.promoted().count()];
    let driver = if horde.is_remote { " Another peer is its authority." } else { "" };
    let mut effects = BTreeMap::<&str, usize>::new();
    for active in horde.statuses().flat_map(|status| status.effects()) {
        *effects.entry(&active.effect.name).or_default() += 1;
    }
    let effects: Vec<_> = effects.iter().map(|(name, count)| format!("{count} have \"{name}\"")).collect();
    let variants = horde.statuses().filter(|status| status.variant.is_some()).count();
    let mut details = vec![
        ("Enemies", format!("{} alive, of which {promoted} are nodes.{driver}", horde.alive_count())),
        ("States", states(horde)),
        ("Targets", format!("{hunting} have one.")),
    ];
    let stages = horde.attack_stages().fold(BTreeMap::<_, usize>::new(), |mut counts, stage| {
        *counts.entry(stage).or_default() += 1;
        counts
    });
    let stages: Vec<_> = stages.iter().map(|(stage, count)| format!("{count} {stage} an attack")).collect();
    details.extend((!stages.is_empty()).then(|| ("Attacks", stages.join(", "))));
    details.extend((!effects.is_empty()).then(|| ("Effects", effects.join(", "))));
    details.extend((variants > 0).then(|| ("Variants", format!("{variants} have one."))));
    details
}
