//! Changes a boss's profile as its health falls.

use crate::enemy::view::{BrainSignal, NodeView};
use crate::resources::EnemyProfile;
use enemy_ai_core::rules::damage::Health;
use godot::prelude::*;
use std::rc::Rc;

/// Each with its place in the list and its threshold, in the order in which they begin.
fn in_order(view: &NodeView) -> Vec<(usize, f32, Option<Gd<EnemyProfile>>)> {
    let mut phases = Vec::new();
    for (index, phase) in view.setup().optional.iter().flat_map(|optional| optional.phases.numbered()) {
        let settings = phase.bind().settings.clone();
        let settings = settings.lock();
        phases.push((index, settings.below_health, settings.profile.clone()));
    }
    phases.sort_by(|a, b| b.1.total_cmp(&a.1));
    phases
}

pub fn current(view: &NodeView) -> Option<usize> {
    view.setup().optional.as_ref()?.phase
}

/// Healing does not end a phase, and one hit can pass over several. This reaches scripts.
pub fn advance(view: &Rc<NodeView>, health: Health) {
    if view.setup().optional.is_none() || health.is_dead() {
        return;
    }
    let phases = in_order(view);
    let next = phases.iter().position(|phase| Some(phase.0) == current(view)).map_or(0, |place| place + 1);
    if let Some(phase) = phases[next..].iter().rfind(|phase| health.share() < phase.1) {
        enter(view, Some(phase.0));
    }
}

/// `None`, or a phase that it does not have, goes back to its own profile. This reaches scripts.
pub fn enter(view: &Rc<NodeView>, index: Option<usize>) {
    if index == current(view) {
        return;
    }
    let phases = in_order(view);
    let place = phases.iter().position(|phase| Some(phase.0) == index);
    let profile = place.and_then(|place| phases[..=place].iter().rev().find_map(|phase| phase.2.clone()));
    let index = place.and(index);
    view.configure_optional(|optional| {
        (optional.phase, optional.phase_profile) = (index, profile.map(|profile| Some(profile).into()))
    });
    view.emit(BrainSignal::PhaseChanged(index.map_or(-1, |index| index as i64)));
}
