//! A game's own states, and its veto.

use super::{Pawn, state_names};
use crate::convert::lookup;
use crate::nodes::AIState;
use crate::scene;
use enemy_ai_core::behavior::{Scripted, StateId};
use enemy_ai_core::config::Role;
use godot::prelude::*;
use std::rc::Rc;

const VETO_HOOK: &str = "_allow_transition";

impl Pawn {
    /// Tells the brain which states are the game's. No script is run.
    pub(super) fn read_scripts(&self) {
        let Some(node) = self.node().filter(|_| self.role == Role::Hunter) else { return };
        let has_script = node.get_script().is_some();
        if !(has_script || node.get_child_count() > 0 || self.has_extras()) {
            return;
        }
        let found = scene::children::<AIState>(&node).filter_map(|state| {
            let (name, is_interruptible) = (state.bind().effective_name(), state.bind().interruptible);
            Some((Scripted { id: state_names::find_or_add(&name)?, is_interruptible }, state.instance_id()))
        });
        let found: Vec<_> = found.collect();
        self.extras().scripts = found.iter().map(|(scripted, node)| (scripted.id, *node)).collect();
        if !self.is_puppet.get() {
            let consult = has_script && node.has_method(VETO_HOOK);
            self.agent.borrow_mut().brain.set_scripts(found.iter().map(|found| found.0), consult);
        }
    }

    pub(super) fn script_for(&self, state: StateId) -> Option<InstanceId> {
        self.extras.borrow().as_ref()?.scripts.iter().find(|script| script.0 == state).map(|script| script.1)
    }

    /// The state of this name, if this brain has one.
    pub(super) fn find_state(&self, name: &str) -> Option<StateId> {
        self.read_scripts();
        state_names::find(name)
            .filter(|state| !matches!(state, StateId::Custom(_)) || self.script_for(*state).is_some())
    }

    pub(super) fn list_states(&self) -> String {
        let built_in = StateId::BUILT_IN
            .iter()
            .map(|state| state.0)
            .filter(|state| self.role == Role::Hunter || state.suits_prey());
        let own: Vec<_> = self
            .extras()
            .scripts
            .iter()
            .map(|script| script.0)
            .filter(|state| matches!(state, StateId::Custom(_)))
            .collect();
        built_in.chain(own).map(|state| state_names::name(state).to_string()).collect::<Vec<_>>().join(", ")
    }

    /// Exits the script that is running and enters that of `to`, unless they are the same.
    pub(super) fn switch_script(&self, from: StateId, to: StateId) {
        let wanted = self.script_for(to).filter(|_| !self.is_puppet.get());
        let before = self.running_script.replace(wanted);
        if before != wanted {
            for (script, hook, other) in [(before, "_exit", to), (wanted, "_enter", from)] {
                lookup::<Node>(script)
                    .and_then(|script| scene::call_hook(&script, hook, vslice![state_names::name(other)]));
            }
        }
    }

    /// For one that goes into a pool, so that nothing is left waiting on it.
    pub fn wind_down(self: &Rc<Self>) {
        self.agent.borrow_mut().brain.cancel_order();
        self.announce();
        if let Some(script) = lookup::<Node>(self.running_script.take()) {
            scene::call_hook(&script, "_exit", vslice![state_names::name(StateId::Idle)]);
        }
    }

    pub(super) fn update_script(self: &Rc<Self>, delta: f32) {
        let states = || {
            let brain = &self.agent.borrow().brain;
            (!brain.has_events()).then(|| (brain.previous_state(), brain.state()))
        };
        // A state that it starts in, or that was loaded, has had no change to enter it.
        if let Some((previous, state)) = states() {
            self.switch_script(previous, state);
        }
        self.announce();
        if let Some(script) = lookup::<Node>(self.running_script.get()).filter(|_| self.enlisted.get()) {
            scene::call_hook(&script, "_update", vslice![f64::from(delta)]);
        }
    }

    /// A hook that fails, or answers nothing, forbids nothing.
    pub(super) fn consult(&self, from: StateId, to: StateId, reason: &'static str) {
        let Some(node) = self.node().filter(|_| self.agent.borrow().brain.state() == from) else { return };
        let answer =
            scene::call_hook(&node, VETO_HOOK, vslice![state_names::name(from), state_names::name(to)]);
        if answer.is_none_or(|answer| answer.is_nil() || answer.booleanize()) {
            self.agent.borrow_mut().brain.approve(from, to, reason);
        }
    }
}
