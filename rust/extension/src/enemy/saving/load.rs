//! Checks a save, and puts a brain and its body back as it says.

use super::save::class;
use super::spare;
use crate::enemy::combat::{health, phases, team, variants};
use crate::enemy::view::{FollowedPaths, NodeMomentum, NodeView, SavedAgent, SpareNeed};
use crate::enemy::{events, life, register, scripting};
use crate::runtime::actor_names;
use crate::support::convert::{actor_id, actor_instance, is_in_bounds};
use crate::support::save::LoadError;
use crate::support::{paths, save};
use enemy_ai_core::base::ids::ActorId;
use enemy_ai_core::base::names::Found;
use enemy_ai_core::brain::Event;
use enemy_ai_core::config::{Role, StateId};
use enemy_ai_core::rules::damage::Health;
use godot::global::Error;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

pub fn load_state(view: &Rc<NodeView>, saved: &Variant) -> Error {
    view.pair_up();
    let leader = view.leader();
    let load = || {
        let saved = save::read(class(&leader), saved)?;
        check_save(&leader, &saved)?;
        if !leader.body().is_some_and(|body| body.is_inside_tree()) {
            return Err(LoadError::unready("it has no body in the tree. Add it first."));
        }
        if leader.check_remote() {
            return Err(LoadError::unready("another peer is its authority. Load it there."));
        }
        load(&leader, &saved);
        Ok(())
    };
    save::outcome(view.node_id, "load_state", load())
}

/// The node need not be in the tree.
pub fn check_save(view: &NodeView, saved: &SavedAgent) -> Result<(), LoadError> {
    let is_sound = saved.max_health > 0.0 && (0.0..=saved.max_health).contains(&saved.health);
    if !is_sound || saved.health == 0.0 && saved.state != "dead" {
        return Err(LoadError::damaged("its health does not fit its maximum or its state"));
    }
    if !is_in_bounds(saved.position) {
        return Err(LoadError::damaged("its position is out of range"));
    }
    if !saved.status.as_ref().is_none_or(|status| status.is_sound()) {
        return Err(LoadError::damaged("its variant or one of its effects is out of range"));
    }
    if saved.momentum.as_ref().is_some_and(|momentum| momentum.check().is_err()) {
        return Err(LoadError::damaged("its momentum does not match its checksum"));
    }
    let state = scripting::find_state(view, &saved.state)
        .filter(|state| view.role == Role::Hunter || state.suits_prey());
    let problem = || {
        format!(
            "the save is in the state \"{}\", which this brain lacks. Add an AIState of that name.",
            saved.state
        )
    };
    state.map(drop).ok_or_else(|| LoadError::misfit(problem()))
}

/// The save must have passed [`check_save`]. This reaches scripts.
pub fn load(view: &Rc<NodeView>, saved: &SavedAgent) {
    register::register(view);
    let Some(state) = scripting::find_state(view, &saved.state) else { return };
    if state == StateId::Dead {
        spare::keep(view);
    } else if view.links().spare == SpareNeed::Made {
        view.links().spare = SpareNeed::Wanted;
    }
    let (before, last_target) = view.brain(|brain| (brain.state(), brain.target()));
    let (is_dead, vitals) = (state == StateId::Dead, health::vitals(view));
    let health = Health::full(saved.max_health).with_current(if is_dead { 0.0 } else { saved.health });
    let health_changed = vitals.replace_quietly(health) != health;
    health::set_counted(view, !is_dead);
    view.agent.with(|agent| {
        agent.controller.mover.restart();
        agent.brain_mut().load(
            &saved.brain,
            state,
            StateId::find(&saved.previous_state).unwrap_or(StateId::Idle),
        );

        if !saved.own_route.is_empty() {
            agent.brain_mut().set_patrol_route(saved.own_route.iter().copied());
        }
    });
    let paths = load_actors(view, saved, last_target);
    view.optional_state().last_load = (!paths.is_empty()).then(|| (saved.clone(), paths));
    if before != state {
        view.brain(|brain| {
            brain.announce(Event::StateChanged {
                from: before,
                to: state,
                reason: brain.reason().to_string().into(),
            })
        });
    }
    life::cancel_projectiles(view);
    life::begin(view);
    vitals.is_invulnerable.set(saved.invulnerable);
    if let Some((node, path)) = view.node().zip(saved.last_attacker.as_ref()) {
        vitals.last_hit(|last| last.attacker = paths::follow(&node, path).map(|found| found.instance_id()));
    }
    if let Some(body) = view.body().filter(|_| before == StateId::Dead && !is_dead) {
        body.rewind_animations();
    }
    view.node().into_iter().for_each(|node| vitals.load_status(saved.status.as_ref(), &node));
    variants::adopt(view);
    put_back(view, saved);
    phases::enter(view, saved.phase.map(usize::from));
    if health_changed {
        vitals.announce_health();
    }
    events::announce(view);
    if view.state() == state {
        view.optional_state().steps = saved.step.unwrap_or_default();
    }
}

fn momentum_of(saved: &SavedAgent) -> Option<NodeMomentum> {
    saved.momentum.as_ref()?.unpack().filter(|momentum: &NodeMomentum| is_in_bounds(momentum.origin))
}

fn put_back(view: &NodeView, saved: &SavedAgent) -> Option<()> {
    let (body, momentum) = (view.body()?, momentum_of(saved));
    let origin = momentum.as_ref().map_or(saved.position, |momentum| momentum.origin);
    body.put(origin, saved.yaw, true);
    if let Some(momentum) = momentum {
        view.with_rig(|rig| rig.mover.resume(momentum.body));
    }
    view.optional_state().loaded_pose = Some([(origin, saved.yaw), (body.position()?, body.yaw())]);
    Some(())
}

fn load_actors(view: &NodeView, saved: &SavedAgent, last_target: Option<ActorId>) -> FollowedPaths {
    let (Some(node), paths) = (view.node(), RefCell::new(Vec::new())) else { return Vec::new() };
    let find = |path: &str| {
        let found = actor_names::find(&node, path);
        paths.borrow_mut().push((path.to_string(), found));
        found
    };
    let find_node = |path: &str| find(path).and_then(actor_instance);
    let assigned_target =
        saved.target.as_deref().and_then(|path| find_node(path).or(view.setup().assigned_target));
    view.setup.borrow_mut().assigned_target = assigned_target;
    let leader = saved.leader.as_deref().and_then(find_node);
    if leader.is_some() || saved.squad.is_some() {
        let mut setup = view.setup.borrow_mut();
        let optional = setup.optional.get_or_insert_default();
        optional.leader = leader.or(optional.leader);
        saved.squad.iter().for_each(|squad| optional.squad.clone_from(squad));
    }
    view.brain(|brain| {
        brain.assign_target(assigned_target.map(actor_id));
        brain.load_actors(&saved.brain, &|path| find(path));
        if brain.target() != last_target && view.role == Role::Hunter {
            brain.announce(brain.target().map_or(Event::TargetLost, Event::TargetAcquired));
        }
    });
    let (momentum, actors) = momentum_of(saved).map(|momentum| (momentum.agent, momentum.actors)).unzip();
    let found = Found::new(&actors.unwrap_or_default(), &find);
    team::tell_brain(view);
    view.agent.in_simulation(|sim, id| sim.resume_agent(id, momentum, &|number| found.actor(number)));
    paths.into_inner()
}

/// A game loads its nodes one after another, so by the next tick a path may lead elsewhere.
pub fn resolve_actors(view: &NodeView, node: &Node) {
    resolve_for_now(view, node);
    view.in_optional_state(|optional| optional.last_load.take());
}

/// As [`resolve_actors`], which still follows in the next tick.
pub fn resolve_for_now(view: &NodeView, node: &Node) {
    let Some((saved, mut paths)) = view.in_optional_state(|optional| optional.last_load.take()) else {
        return;
    };
    if paths.iter().any(|(path, found)| actor_names::find(node, path).is_some_and(|now| Some(now) != *found))
    {
        let target = view.brain(|brain| brain.target());
        paths = load_actors(view, &saved, target);
    }
    view.optional_state().last_load = Some((saved, paths));
}
