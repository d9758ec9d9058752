//! A game's own states.

use super::veto::VETO_HOOK;
use crate::enemy::view::NodeView;
use crate::resources::AIStep;
use crate::resources::list::List;
use crate::support::convert::lookup;
use crate::support::{registry, scene, state_names};
use enemy_ai_core::brain::Scripted;
use enemy_ai_core::config::{Role, StateId};
use godot::prelude::*;

/// An `AIState`.
pub trait StateNode {
    fn effective_name(&self) -> String;
    fn is_interruptible(&self) -> bool;
    fn is_asleep(&self) -> bool;
    fn steps(&self) -> &List<AIStep>;
}

impl registry::NodeKind for dyn StateNode {
    const CLASSES: &[&str] = &["AIState"];
}

/// Those under a brain's node, each with its own node.
pub fn listed(brain: &Node) -> Vec<(Scripted, InstanceId)> {
    let read = |node: DynGd<Node, dyn StateNode>| {
        let (state, name) = (node.dyn_bind(), node.dyn_bind().effective_name());
        let (id, is_asleep, is_interruptible) =
            (StateId::named(&name)?, state.is_asleep(), state.is_interruptible());
        Some((
            Scripted { id, plain_id: StateId::plain(&name).unwrap_or(id), is_asleep, is_interruptible },
            node.instance_id(),
        ))
    };
    registry::children::<dyn StateNode>(brain).filter_map(read).collect()
}

/// Tells the brain which states are the game's. No script is run.
pub fn read(view: &NodeView) {
    let Some(node) = view.node().filter(|_| view.role == Role::Hunter) else { return };
    let has_script = node.get_script().is_some();
    if !(has_script || node.get_child_count() > 0 || view.optional_state.borrow().is_some()) {
        return;
    }
    let found = listed(&node);
    view.optional_state().scripts = found.iter().map(|(scripted, node)| (scripted.id, *node)).collect();
    if !view.is_remote() {
        let consult = has_script && node.has_method(VETO_HOOK);
        view.brain(|brain| brain.set_scripts(found.iter().map(|found| found.0), consult));
    }
}

pub fn node_for(view: &NodeView, state: StateId) -> Option<InstanceId> {
    view.in_optional_state(|optional| Some(optional.scripts.iter().find(|script| script.0 == state)?.1))
}

#[inline]
pub fn running(view: &NodeView) -> Option<InstanceId> {
    view.in_optional_state(|optional| optional.running_script)
}

/// The state of this name, if this brain has one.
pub fn find_state(view: &NodeView, name: &str) -> Option<StateId> {
    read(view);
    StateId::find(name)
        .filter(|state| !matches!(state, StateId::Custom(_)) || node_for(view, *state).is_some())
}

pub fn list_states(view: &NodeView) -> String {
    let built_in = StateId::BUILT_IN
        .iter()
        .map(|state| state.0)
        .filter(|state| view.role == Role::Hunter || state.suits_prey());
    let optional = view.optional_state();
    let own =
        optional.scripts.iter().map(|script| script.0).filter(|state| matches!(state, StateId::Custom(_)));
    built_in.chain(own).map(|state| state_names::name(state).to_string()).collect::<Vec<_>>().join(", ")
}

fn call(script: Option<InstanceId>, hook: &str, argument: impl FnOnce() -> Variant) {
    lookup::<Node>(script).and_then(|script| scene::call_hook(&script, hook, &[argument()]));
}

/// Exits the script that is running and enters that of `to`, unless they are the same.
pub fn switch(view: &NodeView, from: StateId, to: StateId) {
    let wanted = node_for(view, to).filter(|_| !view.is_remote());
    let before = view.in_optional_state(|optional| std::mem::replace(&mut optional.running_script, wanted));
    if before != wanted {
        call(before, "_exit", || state_names::name(to).to_variant());
        call(wanted, "_enter", || state_names::name(from).to_variant());
    }
}

pub fn exit(view: &NodeView) {
    forget_steps(view);
    call(view.in_optional_state(|optional| optional.running_script.take()), "_exit", || {
        state_names::name(StateId::Idle).to_variant()
    });
}

pub fn forget_steps(view: &NodeView) {
    view.in_optional_state(|optional| Some(std::mem::take(&mut optional.steps)));
}

/// A state that it starts in, or that was loaded, has had no change to enter it.
pub fn enter_current(view: &NodeView) {
    if let Some((previous, state)) =
        view.brain(|brain| (!brain.has_events()).then(|| (brain.previous_state(), brain.state())))
    {
        switch(view, previous, state);
    }
}

pub fn update(view: &NodeView, delta: f32) {
    call(running(view), "_update", || f64::from(delta).to_variant());
}
