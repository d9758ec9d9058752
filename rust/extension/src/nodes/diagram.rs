//! What `get_transitions` returns.

use crate::support::state_names::name;
use enemy_ai_core::brain::{Equipment, built_in_transitions};
use enemy_ai_core::config::{Config, StateId};
use godot::prelude::*;

pub(super) fn describe(config: &Config, equipment: &Equipment) -> Array<VarDictionary> {
    let spelled = |state: StateId| {
        name(equipment.states.iter().find(|own| own.plain_id == state).map_or(state, |own| own.id))
    };
    let arrow = |from: StringName, to: StringName, reason: &str, row: i64| vdict! { "from" => &from, "to" => &to, "reason" => reason, "row" => row };
    let own = config.behaviour.rows.iter().flat_map(|row| {
        let from = row.from.iter().copied().map(spelled).chain(row.from.is_empty().then(StringName::default));
        from.map(|from| arrow(from, spelled(row.to), &row.reason, row.number.into()))
    });
    own.chain(
        built_in_transitions(config, equipment)
            .into_iter()
            .map(|(from, to, reason)| arrow(name(from), name(to), reason, -1)),
    )
    .collect()
}
