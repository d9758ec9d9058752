//! An enemy's past in words, for scripts and for the debugger.

use crate::resources::Profile;
use crate::space::{Space, actor_node};
use crate::support::state_names;
use enemy_ai_core::base::ids::{ActorId, HordeId};
use enemy_ai_core::brain::{Brain, Moment, Occurrence, Snapshot};
use enemy_ai_core::config::StateId;
use enemy_ai_core::rules::attack::{Verdict, Verdicts};
use glam::Vec3;
use godot::prelude::*;

pub struct Entry {
    /// Both in seconds. The first is of its life.
    pub time: f64,
    pub seconds_ago: f64,
    pub kind: &'static str,
    /// They are the same, unless its state has changed.
    pub from: StateId,
    pub to: StateId,
    pub reason: String,
    pub snapshot: Option<Snapshot>,
}

pub fn name_of(id: ActorId) -> String {
    let nodeless = if HordeId::of(id).is_some() { "an enemy of a horde" } else { "someone who is gone" };
    actor_node(id).map_or(nodeless.into(), |node| node.get_name().to_string())
}

fn describe_choice(verdicts: Verdicts, count: u8, profile: &Profile) -> String {
    let describe = |(verdict, index): (Verdict, u8)| {
        let name = match &profile.weapon(index).name {
            _ if profile.config.combat.listed.is_empty() => "its attack".into(),
            name if name.is_empty() => format!("attack {index}"),
            name => format!("\"{name}\""),
        };
        let times =
            if verdict == Verdict::Chosen && count > 1 { format!(" {count} times") } else { String::new() };
        format!("{name} {}{times}", verdict.clause())
    };
    let mut all: Vec<_> = verdicts.iter().zip(0..).collect();
    all.sort_by_key(|it| it.0 != Verdict::Chosen);
    all.into_iter().map(describe).collect::<Vec<_>>().join("; ")
}

/// The oldest first, for one who stands about `here`.
pub fn read(brain: &Brain, here: Vec3, profile: &Profile) -> Vec<Entry> {
    let moments = brain.history(here);
    let first = moments
        .iter()
        .find_map(|it| if let Occurrence::State { from, .. } = it.occurrence { Some(from) } else { None });
    let mut state = first.unwrap_or(brain.state());
    let entry = |Moment { time, occurrence, snapshot }| {
        let (kind, from, reason) = match occurrence {
            Occurrence::State { from, to, reason } => {
                state = to;
                ("state", from, reason.into())
            }
            Occurrence::Target(Some(target)) => {
                ("target", state, format!("its target is {}", name_of(target)))
            }
            Occurrence::Target(None) => ("target", state, "it has no target any more".into()),
            Occurrence::Attack { verdicts, count } => {
                ("attack", state, describe_choice(verdicts, count, profile))
            }
        };
        Entry { time, seconds_ago: (brain.age() - time).max(0.0), kind, from, to: state, reason, snapshot }
    };
    moments.into_iter().map(entry).collect()
}

/// What `get_history` returns.
pub fn for_scripts(
    entries: Vec<Entry>,
    with_details: bool,
    space: &dyn Space,
    here: Vec3,
) -> Array<VarDictionary> {
    let describe = |entry: Entry| {
        vdict! {
            "time" => entry.time,
            "seconds_ago" => entry.seconds_ago,
            "kind" => &StringName::from(entry.kind),
            "from" => &state_names::name(entry.from),
            "to" => &state_names::name(entry.to),
            "reason" => entry.reason.as_str(),
            "position" => &space.to_variant(entry.snapshot.map_or(here, |it| it.feet)),
        }
    };
    entries.into_iter().filter(|entry| with_details || entry.kind == "state").map(describe).collect()
}
