//! Tells the runtime whom a brain looks for, and which side it is on.

use crate::enemy::view::{NodeView, Rig};
use crate::runtime::WorldContext;
use crate::space;
use crate::support::convert::{actor_id, is_in_bounds};
use crate::support::report;
use enemy_ai_core::config::{Config, Role, Senses};
use glam::Vec3;
use godot::prelude::*;

/// Returns whether anything changed.
pub fn join_faction(view: &NodeView, body: &mut Node, faction: &str) -> bool {
    if faction.is_empty() && view.optional_state.borrow().is_none() {
        return false;
    }
    let joined = &mut view.optional_state().faction_group;
    let left = joined.take_if(|group| *group != faction);
    if let Some(group) = left.as_ref().filter(|group| body.is_in_group(*group)) {
        body.remove_from_group(group);
    }
    let joins = !faction.is_empty() && !body.is_in_group(faction);
    if joins {
        body.add_to_group(faction);
        *joined = Some(faction.into());
    }
    joins || left.is_some()
}

pub fn watch_others(
    view: &NodeView,
    rig: &Rig,
    config: &Config,
    is_settled: bool,
    context: &mut WorldContext,
) {
    let existing = |id: Option<InstanceId>| space::find(id).and(id);
    let assigned_target = existing(view.setup().assigned_target);
    let threat = match view.role {
        Role::Prey => assigned_target,
        Role::Hunter => view.partner().and_then(|animal| existing(animal.setup().assigned_target)),
    };
    view.brain(|brain| {
        brain.assign_target(assigned_target.map(actor_id));
        brain.assign_threat(threat.map(actor_id));
    });
    context.watch_acquaintances(&view.agent);
    [assigned_target, threat].into_iter().flatten().for_each(|id| context.watch(id));
    let origin = rig.mover.current_origin();
    if !is_in_bounds(origin) {
        return;
    }
    // One who has friends or a goal may well have no foes about.
    let needs_no_foe =
        config.senses.faction.is_some() || view.brain(|brain| brain.leader().is_some() || brain.has_goal());
    if assigned_target.is_none() || config.combat.friendly_fire {
        want_groups(
            view,
            &config.senses,
            origin,
            is_settled && assigned_target.is_none() && !view.is_remote() && !needs_no_foe,
            context,
        );
    }

    let flee_config = view.agent.with(|agent| agent.flee_config.clone());
    if let Some(flee_config) = flee_config.filter(|_| view.role == Role::Hunter && threat.is_none()) {
        want_groups(view, &flee_config.senses, origin, false, context);
    }
}

fn want_groups(
    view: &NodeView,
    senses: &Senses,
    origin: Vec3,
    may_complain: bool,
    context: &mut WorldContext,
) {
    senses.target_groups.iter().for_each(|group| context.want_group(group.0, origin, senses.keep_range()));
    if may_complain && let Some(names) = context.complain_of_empty_groups(senses) {
        let property = if view.role == Role::Hunter { "target" } else { "threat" };
        report::warn(
            view.node_id,
            &format!(
                "nobody is in the group {names}, so it has no {property}. Add your player to that group, or set {property}."
            ),
        );
    }
}
