//! Lets a brain's script forbid a change of state.

use crate::enemy::view::NodeView;
use crate::support::{scene, state_names};
use enemy_ai_core::brain::Cause;
use enemy_ai_core::config::StateId;
use godot::prelude::*;

pub(super) const VETO_HOOK: &str = "_allow_transition";

/// A hook that fails, or answers nothing, forbids nothing.
pub fn consult(view: &NodeView, from: StateId, to: StateId, cause: Cause) {
    let Some(node) = view.node().filter(|_| view.state() == from) else { return };
    let answer = scene::call_hook(&node, VETO_HOOK, vslice![state_names::name(from), state_names::name(to)]);
    if answer.is_none_or(|answer| answer.is_nil() || answer.booleanize()) {
        view.with_current_agent(|agent| agent.controller.brain.approve(from, to, cause, &agent.config));
    }
}
