//! A view's link to its `AIHealth`.

use crate::enemy::view::{NodeView, Pending};

use crate::space::Spatial;
use crate::support::convert::lookup;
use crate::support::scene;
use crate::support::vitals::{Damage, HealthNode, Vitals};
use enemy_ai_core::rules::damage::{Attacker, Health};
use enemy_ai_core::rules::effects::Status;
use godot::prelude::*;
use std::rc::Rc;

/// Tells a health node that a brain made from one that the user placed, even in a duplicate.
const MADE_BY_BRAIN: &str = "_made_by_brain";

/// Its health node, if it has one by now.
pub fn node(view: &NodeView) -> Option<Gd<Node>> {
    lookup(view.links().vitals.as_ref().map(|vitals| vitals.node))
}

pub fn known(view: &NodeView) -> Option<Rc<Vitals>> {
    view.links().vitals.clone().filter(|vitals| vitals.node.lookup_validity())
}

/// A health node that is made here gets its parent in the next tick, since a body accepts no children
/// during its own `_ready`.
pub fn vitals(view: &Rc<NodeView>) -> Rc<Vitals> {
    if !view.agent.is_attached() {
        view.pair_up();
    }
    let leader = view.leader();
    known(&leader).unwrap_or_else(|| {
        let vitals = leader.body().and_then(|body| Vitals::of(&body)).unwrap_or_else(|| make(&leader));
        if vitals.follows_profile.get() && leader.links().profile_health.is_none() {
            start_from_profile(&leader, &vitals);
        }
        vitals.set_owner(Rc::downgrade(&leader) as std::rc::Weak<NodeView>);
        leader.links().vitals = Some(vitals.clone());
        leader.request(Pending::Sync);
        vitals
    })
}

fn make(view: &NodeView) -> Rc<Vitals> {
    let mut node = scene::create::<Node>("AIHealth");
    node.set_meta(MADE_BY_BRAIN, &true.to_variant());
    let vitals = node.try_dynify::<dyn HealthNode>().expect("an AIHealth has vitals").dyn_bind().vitals();
    start_from_profile(view, &vitals);
    vitals
}

fn start_from_profile(view: &NodeView, vitals: &Vitals) {
    let max = view.max_health();
    view.links().profile_health = Some(max);
    vitals.replace_quietly(vitals.get().with_max(max));
}

pub fn free_if_unplaced(view: &NodeView) {
    if let Some(mut node) =
        node(view).filter(|node| node.get_parent().is_none() && node.has_meta(MADE_BY_BRAIN))
    {
        node.queue_free();
    }
}

pub fn tell_agent(view: &NodeView, health: Health, damage: Option<&Damage>) {
    if view.is_remote() {
        return;
    }
    view.brain(|brain| brain.notice_health(health));
    if health.is_dead() {
        return set_counted(view, false);
    }
    let Some(&Damage { amount, attacker, is_gradual: false, .. }) = damage else { return };
    let origin = view.body().as_ref().and_then(Spatial::position);
    view.count(|counters| &mut counters.hits_taken);
    view.request(if attacker.is_some() { Pending::NewAttacker } else { Pending::Nothing });
    view.with_current_agent(|agent| {
        agent.body.origin = origin.unwrap_or(agent.body.origin);
        // Out of the tree, it has no side to be pushed from.
        agent.suffer(health, amount as f32, attacker.map(|it| Attacker { at: origin.and(it.at), ..it }));
    });
}

/// Whether its spawner counts it among the living.
pub fn set_counted(view: &NodeView, is_alive: bool) {
    view.links().membership.iter_mut().for_each(|membership| membership.set_counted(is_alive));
}

/// A health node of its own making follows the profile's `max_health`, and so may one that was placed.
pub fn is_outdated(view: &NodeView, max: f32) -> bool {
    view.links().profile_health != Some(max)
        && !view.is_remote()
        && (known(view).is_some_and(|vitals| vitals.follows_profile.get())
            || node(view).is_some_and(|node| node.has_meta(MADE_BY_BRAIN)))
}

/// This reaches scripts.
pub fn pass_on_max(view: &NodeView) {
    let max = view.max_health();
    if let Some(vitals) = known(view).filter(|_| is_outdated(view, max)) {
        view.links().profile_health = Some(max);
        vitals.change(vitals.get().with_max(max * vitals.read_status(Status::health_scale)), None);
    }
}

/// This reaches scripts.
pub fn set_current(view: &NodeView, current: f32) {
    if let Some(vitals) = known(view) {
        vitals.change(vitals.get().with_current(current), None);
    }
}

/// From 0 to 1.
pub fn share(view: &NodeView) -> f32 {
    view.links().vitals.as_ref().map_or(1.0, |vitals| vitals.get().share())
}
