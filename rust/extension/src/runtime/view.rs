//! What the runtime asks of whatever shows an agent. For nodes, the answers are in `enemy/tick.rs`.

use super::agent_handle::AgentHandle;
use super::context::WorldContext;
use crate::resources::Profile;
use crate::space::Rays;
use crate::support::report;
use enemy_ai_core::sim::Outcome;
use godot::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

pub trait AgentView {
    /// The node that messages name, and that the debugger lists.
    fn node_id(&self) -> InstanceId;
    fn agent(&self) -> &AgentHandle;
    /// Joins the world that it has entered. This reaches scripts.
    fn register(self: Rc<Self>);
    /// Brings its agent up to date with the scene. Returns whether the agent will run.
    fn snapshot(&self, context: &mut WorldContext, delta: f32) -> bool;
    /// Moves its body. Returns whether it has anything to announce.
    fn apply(&self, outcome: &Outcome, rays: &mut dyn Rays, delta: f32) -> bool;
    /// Signals, damage and script hooks.
    fn follow_up(self: Rc<Self>, delta: f32);
    fn profile(&self) -> Arc<Profile>;
    /// For the debugger: its body's name, its state and its target.
    fn summary(&self) -> [String; 3];
    /// For the debugger: pairs of a heading and a sentence.
    fn explain(&self, context: &mut WorldContext) -> Vec<(&'static str, String)>;
}

/// A panic halts that view alone, and gives the default.
#[inline]
pub(super) fn isolated<R: Default>(view: &dyn AgentView, work: impl FnOnce() -> R) -> R {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        halt(view);
        R::default()
    })
}

#[cold]
pub(super) fn halt(view: &dyn AgentView) {
    view.agent().detach();
    report::fault(view.node_id());
}
