//! A brain's part in facts, events and its history.

use super::combat::health;
use super::view::NodeView;
use super::{register, scripting};
use crate::resources::Vocabulary;
use crate::runtime::{self, history};
use crate::space::Spatial;
use crate::support::{facts, report, scene};
use enemy_ai_core::base::body::Body;
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::brain::Equipment;
use enemy_ai_core::config::{EventName, Fact, FactValue, Role};
use glam::Vec3;
use godot::prelude::*;
use std::rc::Rc;

/// What the transitions of the brain with this node may name.
pub fn with_vocabulary<R>(node: &Node, has_settled: bool, work: impl FnOnce(&Vocabulary) -> R) -> R {
    let states: Vec<_> = scripting::listed(node).iter().map(|state| state.0.plain_id).collect();
    work(&Vocabulary { states: Some(&states), advice: "Add an AIState of that name", has_settled })
}

pub fn equipment(view: &NodeView) -> Equipment {
    let (setup, states) =
        (view.setup(), view.node().map(|node| scripting::listed(&node)).unwrap_or_default());
    Equipment {
        has_route: setup.patrol_route.is_some()
            || setup.optional.as_ref().is_some_and(|it| it.goal.is_some()),
        has_leader: setup.optional.as_ref().is_some_and(|it| it.leader.is_some()),
        can_flee: view.body().is_some_and(|body| {
            scene::children(&body).filter_map(NodeView::of).any(|other| other.role == Role::Prey)
        }),
        states: states.into_iter().map(|state| state.0).collect(),
    }
}

pub fn send_event(view: &NodeView, event: EventName) {
    if !view.is_remote() {
        view.with_current_agent(|agent| agent.controller.brain.send_event(event, &agent.config));
    }
}

/// So that an answer is about its body as that is now, and not as of the last tick. `None` outside the tree.
fn catch_up(view: &Rc<NodeView>) -> Option<(Spatial, ActorId)> {
    (!scene::in_editor()).then(|| register::register(view))?;
    let node = view.body().filter(Spatial::is_in_tree)?;
    let (origin, yaw, health) =
        (node.position()?, node.facing(view.setup().uses_model_front), health::share(view));
    let body = Body { origin, yaw, health, ..view.with_rig(|rig| rig.body())? };
    view.with_current_agent(|agent| agent.body = body);
    Some((node, body.id))
}

pub fn fact(view: &Rc<NodeView>, fact: Fact) -> Option<FactValue> {
    let Fact::Own(name) = fact else {
        let (_, id) = catch_up(view)?;
        return view.agent.in_simulation(|sim, _| sim.fact_of(id, fact));
    };
    view.brain(|brain| brain.own_facts()?.get(name).cloned()).or_else(|| facts::shared().get(name).cloned())
}

pub fn can_see(view: &Rc<NodeView>, point: Vec3) -> Option<bool> {
    let (node, id) = report::accepts_thread(view.node_id, "can_see").then(|| catch_up(view))??;
    runtime::with_world(node.world()?, |context| context.can_see(view.node_id, id, point))
}

pub fn history(view: &NodeView, with_details: bool) -> Option<Array<VarDictionary>> {
    let (body, profile) = (view.body()?, view.profile());
    let here = view
        .agent
        .with(|agent| body.position().map_or(agent.body.feet(), |origin| agent.body.shape.feet(origin)));
    Some(history::for_scripts(
        view.brain(|brain| history::read(brain, here, &profile)),
        with_details,
        body.space(),
        here,
    ))
}
