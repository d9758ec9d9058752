//! An agent in words, for the debugger.

use crate::enemy::combat::health;
use crate::enemy::scripting;
use crate::enemy::view::{NodeView, Rig};
use crate::runtime::WorldContext;
use crate::runtime::debugger::words;
use crate::runtime::history::name_of;
use crate::support::convert::actor_id;
use crate::support::state_names;
use enemy_ai_core::agent::Agent;
use enemy_ai_core::config::{Combat, StateId, Variant};
use enemy_ai_core::locomotion::Progress;

/// Its body's name, its state and its target.
pub fn summary(view: &NodeView) -> [String; 3] {
    let (state, target) = view.brain(|brain| (brain.state(), brain.target()));
    let name = view.body().map(|body| body.get_name().to_string());
    [name.unwrap_or_default(), state_names::name(state).to_string(), target.map(name_of).unwrap_or_default()]
}

/// Pairs of a heading and a sentence.
pub fn details(view: &NodeView, context: &mut WorldContext) -> Option<Vec<(&'static str, String)>> {
    let (rig, health, path) =
        (view.rig.try_borrow().ok()?, health::known(view)?.get(), view.body()?.get_path());
    let rig = rig.as_ref()?;
    let map = context.map(&rig.map).id();
    let without_navmesh = if context.sim.borrow().nav(map).has_floor() || view.profile().config.motion.flies()
    {
        ""
    } else if context.sim.borrow().nav(map).awaits_ledges() {
        ". It waits for the level's ledges to be found"
    } else if view.profile().config.motion.is_on_ledges() {
        ". There is nothing to stand on"
    } else {
        ". There is no navmesh, so it goes in straight lines"
    };
    let of_brain = words::explain_brain(actor_id(rig.body_id), context)?;
    // It asks the agent, which is borrowed below.
    let step = scripting::explain_step(view);
    view.agent.among_actors(|agent, _| {
        [("Node", path.to_string())]
            .into_iter()
            .chain(of_brain)
            .chain(step.clone().map(|text| ("Step", text)))
            .chain([
                ("Movement", explain_movement(view, agent, rig, step.is_some()) + without_navmesh),
                ("Health", format!("{:.0} of {:.0}", health.current(), health.max())),
            ])
            .chain(agent.brain().distance_left().map(|left| ("Goal", format!("{left:.1} m to go"))))
            .chain(explain_attack(view, agent).map(|text| ("Attack", text)))
            .chain(explain_condition(view, agent).map(|text| ("Condition", text)))
            .chain(explain_tactics(view, agent).map(|text| ("Tactics", text)))
            .collect()
    })
}

fn explain_attack(view: &NodeView, agent: &Agent) -> Option<String> {
    let index = if agent.is_dead() { Combat::ON_DEATH } else { agent.brain().last_attack() };
    let name = Some(view.profile().weapon(index).name.clone()).filter(|name| !name.is_empty());
    Some(format!(
        "{} {}",
        agent.brain().attack_stage()?,
        name.map_or("its attack".into(), |name| format!("\"{name}\""))
    ))
}

fn explain_condition(view: &NodeView, agent: &Agent) -> Option<String> {
    let (reaction, mut facts) = (&agent.config.reaction, Vec::new());
    health::known(view)?.read_status(|status| {
        facts.extend(status.variant.iter().map(|it| {
            let Variant { name, health_scale, damage_scale, speed_scale, .. } = &**it;
            format!("variant \"{name}\" with {health_scale:.1} times the health, {damage_scale:.1} the damage and {speed_scale:.1} the speed")
        }));
        facts.extend(status.effects().iter().map(|it| {
            let end = if it.effect.duration > 0.0 { format!("for {:.1} s", it.time_left) } else { "until removed".into() };
            format!("\"{}\" x{} {end}", it.effect.name, it.stacks)
        }));
    });
    let poise = || format!("poise {:.0} of {:.0}", agent.brain().poise().left(reaction), reaction.poise);
    facts.extend((reaction.poise > 0.0).then(poise));
    (!facts.is_empty()).then(|| facts.join(", "))
}

fn explain_tactics(view: &NodeView, agent: &Agent) -> Option<String> {
    let (optional, scores) = (view.setup().optional.clone(), agent.brain().scores());
    let usable = scores.iter().filter(|place| place.1.is_finite()).count();
    let facts = [
        optional
            .as_ref()
            .filter(|optional| !optional.squad.is_empty())
            .map(|optional| format!("is in the squad \"{}\"", optional.squad)),
        agent.brain().leader().map(|leader| format!("follows {}", name_of(leader))),
        optional.and_then(|optional| optional.phase).map(|phase| format!("is in phase {phase}")),
        (!scores.is_empty()).then(|| {
            format!("found {usable} good places among {}; debug_draw shows their scores", scores.len())
        }),
    ];
    Some(facts.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

fn explain_movement(view: &NodeView, agent: &Agent, rig: &Rig, has_step: bool) -> String {
    let (brain, config, progress) = (agent.brain(), &agent.config, agent.controller.mover.trip().progress);
    let is_still = rig.mover.ground_speed() < 0.05;
    let door = agent.controller.mover.door().and_then(|door| rig.body_node.space().door_node(door.id));
    let why = match (progress, brain.state()) {
        _ if !rig.can_process => "it is paused, or its process_mode is disabled",
        _ if agent.is_remote => return "another peer moves it".into(),
        (_, StateId::Dead) => "it is dead",
        _ if brain.modifiers().is_stunned => "an effect has stunned it",
        (Progress::CrossingLink, _) if brain.is_swinging() => return "leaping".into(),
        (Progress::CrossingLink, _) => return "crossing a link".into(),
        (Progress::Stuck, _) => "something that the navmesh does not know of is in its way",
        (Progress::Queueing, _) if door.is_some() => {
            return format!(
                "waiting at the shut door \"{}\"",
                door.map(|door| door.get_path()).unwrap_or_default()
            );
        }
        (Progress::Queueing, _) => "other agents are in its way",
        (Progress::AwaitingRoute, _) => "its route is being searched for",
        (Progress::Unreachable, _) => "no open way leads nearer to its destination",
        (Progress::Arrived, StateId::Cover) => "it is in cover",
        (Progress::Arrived, _) => "it has arrived",
        (Progress::Moving, _) if !is_still => {
            return format!("moving at {:.1} m/s", rig.mover.ground_speed());
        }
        (Progress::Moving, _) if rig.game_moves => "move_body is off, and no script moves it",
        (Progress::Moving, _) if view.desired_velocity.get() == glam::Vec2::ZERO => "its speed is 0",
        (Progress::Moving, _) => "physics is holding its body back",
        _ if brain.is_waiting_for_turn() => "it is waiting for its turn to attack",
        _ if brain.visit_stage().is_some() => "it is at a spot, or waits for a free one",
        _ if has_step => "its step does not move it",
        _ if brain.is_scripted() => "its AIState has given no order",
        (_, StateId::Idle) if config.roam.wander_radius == 0.0 && !brain.has_patrol_route() => {
            "it has no patrol_route, and its wander_radius is 0"
        }
        (_, StateId::Idle) => "it is waiting out its idle time",
        (_, StateId::Patrol) => "it is waiting at a point of its route",
        (_, StateId::Follow) => "it is near its leader",
        (_, StateId::Attack) => "its target is in reach",
        (_, StateId::Investigate) => "it is looking around",
        (_, StateId::Stagger) => "it is staggered",
        _ => "it has nowhere to go",
    };
    format!("not moving, because {why}")
}
