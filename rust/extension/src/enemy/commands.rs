//! What a game can tell a brain between ticks.

use super::combat::variants;
use super::movement::patrol_route;
use super::view::{NodeView, Pending};
use super::{events, scripting};
use crate::space;
use crate::support::convert::{actor_id, seed_or_fresh};
use crate::support::report;
use enemy_ai_core::agent::Agent;
use enemy_ai_core::brain::{Brain, Refusal};
use enemy_ai_core::config::StateId;
use glam::Vec3;
use godot::prelude::*;
use std::rc::Rc;

pub fn assign_target(view: &Rc<NodeView>, node: Option<InstanceId>) {
    view.configure(|setup| setup.assigned_target = node);
}

pub fn set_seed(view: &Rc<NodeView>, seed: i64) {
    view.configure(|setup| setup.seed = seed);
    view.agent.with(|agent| agent.controller.reseed(seed_or_fresh(seed)));
}

/// Lets the game act on the brain, and then announces what that caused.
pub fn command(view: &Rc<NodeView>, call: &str, work: impl FnOnce(&mut Agent) -> Result<(), Refusal>) {
    if !view.agent.is_attached() {
        view.pair_up();
        scripting::read(view);
    }
    let leader = view.leader();
    let outcome = (!leader.check_remote()).then(|| leader.with_current_agent(work));
    leader.request(Pending::Sync);
    let problem = match outcome {
        Some(Ok(())) => return events::announce(&leader),
        None => "another peer is its authority. Call it there.",
        Some(Err(Refusal::IsDead)) => "it is dead, and that is final. Spawn a new one.",
        Some(Err(Refusal::NoTarget)) => "it has no target. Set target first.",
        Some(Err(Refusal::NoPatrolRoute)) => "it has no points to visit. Set patrol_route first.",
        Some(Err(Refusal::NoOrder)) => {
            "only an order leads there. Call order_move, order_face or order_attack."
        }
        Some(Err(Refusal::CannotFlee)) => "it does not know how to flee. Add a FleeBrain beside it.",
        Some(Err(Refusal::OnlyFlees)) => {
            "a FleeBrain only idles, wanders and flees. Add an EnemyFSM beside it."
        }
    };
    report::error(view.node_id, &format!("{call} was refused, because {problem}"));
}

pub fn change_state(view: &Rc<NodeView>, name: &str, reason: &str) {
    view.pair_up();
    let (leader, call) = (view.leader(), format!("change_state(\"{name}\")"));
    let Some(state) = scripting::find_state(&leader, name) else {
        let known = scripting::list_states(&leader);
        return report::error(
            view.node_id,
            &format!("{call} was refused, because there is no such state. Use one of: {known}."),
        );
    };
    let reason = if reason.is_empty() { "change_state was called".into() } else { reason.to_string().into() };
    let setup = leader.setup().clone();
    command(view, &call, |agent| {
        let (brain, can_flee) = (&mut agent.controller.brain, agent.flee_config.is_some());
        brain.assign_target(space::find(setup.assigned_target).and(setup.assigned_target).map(actor_id));
        if matches!(state, StateId::Patrol | StateId::Returning) && !brain.has_patrol_route() {
            patrol_route::give(brain, space::find(setup.patrol_route).as_ref());
        }
        brain.request(state, reason, &agent.config, can_flee)
    });
}

pub fn investigate(view: &Rc<NodeView>, at: Vec3) {
    command(view, "investigate", |agent| agent.controller.brain.investigate(at, &agent.config));
}

pub fn take_over_link(view: &Rc<NodeView>) {
    if !view.leader().agent.with(|agent| agent.controller.mover.hand_over_link()) {
        report::error(
            view.node_id,
            "take_over_link was ignored, because it is not at a link. Call it from a link_reached handler.",
        );
    }
}

/// Death or a load may have ended the crossing already, so a late call is no mistake.
pub fn finish_link(view: &Rc<NodeView>) {
    view.leader().agent.with(|agent| agent.controller.mover.take_back_link());
}

pub fn land_hit(view: &NodeView) {
    view.brain(Brain::land_hit);
}

/// For one that goes into a pool, so that nothing is left waiting on it. This reaches scripts.
pub fn wind_down(view: &Rc<NodeView>) {
    view.links().membership = None;
    view.leave_world();
    view.brain(Brain::cancel_order);
    variants::strip(view);
    events::announce(view);
    scripting::exit(view);
}
