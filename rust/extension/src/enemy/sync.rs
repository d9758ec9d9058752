//! Catching up with whatever the game may have changed without telling us. Nothing here reaches a
//! game's scripts.

use super::combat::{health, targets, team, variants};
use super::movement::{bake, flying, navigation_agent, patrol_route};
use super::view::{NodeView, OptionalState, Rig};
use super::{behaviour, saving, scripting};
use crate::runtime::WorldContext;
use crate::space;
use crate::support::convert::actor_id;
use crate::support::{report, scene};
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::config::{Config, Role, StateId};
use godot::prelude::*;
use std::rc::Rc;

/// In seconds.
const SYNC_INTERVAL: f32 = 0.5;
/// What hardly ever changes unannounced is looked at only in one of this many syncs.
const RARE_SYNCS: u32 = 4;
/// Scenes assemble over a few frames, so a missing piece is not a mistake for this many seconds.
const GRACE_TIME: f32 = 2.0;

/// `was_told` says that something has changed, and that this is no routine look.
#[cold]
pub(super) fn sync(view: &NodeView, rig: &mut Rig, was_told: bool, context: &mut WorldContext) {
    let Some(node) = view.node() else { return };
    rig.can_process = node.can_process();
    // In this order, an edit on another thread is either in the snapshot or noticed later.
    rig.profile_watches = [
        view.setup().active_profile().watch(),
        view.partner().and_then(|animal| animal.setup().profile.watch()),
    ];
    let profile = view.profile();
    rig.mover.refresh(&profile.config.motion);
    let phase = view.with_current_agent(|agent| agent.controller.mover.phase());
    // Each keeps its own turn, or a crowd that is told something together would from then on look together.
    if rig.syncs_done == 0 || rig.sync_in <= 0.0 {
        rig.sync_in = SYNC_INTERVAL * if rig.syncs_done == 0 { 1.0 - phase } else { 1.0 };
    }
    if !rig.can_process {
        return;
    }
    rig.syncs_done += 1;
    let (config, is_settled) = (&*profile.config, rig.age >= GRACE_TIME - SYNC_INTERVAL);
    profile.new_complaints().for_each(|complaint| report::warn(view.node_id, &complaint));
    read_settings(view, rig, config);
    let thoroughly = was_told || (rig.syncs_done + (phase * 1024.0) as u32).is_multiple_of(RARE_SYNCS);
    if thoroughly || rig.authority.is_some() || node.get_multiplayer_authority() != 1 {
        watch_authority(view, rig, &node);
    }
    if thoroughly {
        rig.mover.measure();
        scripting::read(view);
        let is_agent =
            |ancestor: Gd<Node>| context.sim.borrow().find_agent(actor_id(ancestor.instance_id())).is_some();
        rig.is_carried = scene::ancestry(rig.body_node.node()).skip(1).any(is_agent);
    }
    saving::resolve_actors(view, &node);
    if targets::join_faction(view, &mut rig.body_node, &profile.faction)
        && let Some(actor) = context.sim.borrow_mut().actors_mut().get_mut(actor_id(rig.body_id))
    {
        actor.faction = config.senses.faction;
    }
    navigation_agent::sync(view, rig, thoroughly, context);
    team::sync(view, rig, config, context);
    let goal = patrol_route::destination(view.setup().optional.as_ref().and_then(|optional| optional.goal));
    view.brain(|brain| brain.set_goal(goal, config));
    targets::watch_others(view, rig, config, is_settled, context);
    let wanted_hitbox = (view.role == Role::Hunter && config.combat.makes_hitbox)
        .then(|| (rig.mover.shape(), config.combat.melee_range(), view.setup().uses_model_front));
    let made_hitbox = rig.hitboxes.as_ref().and_then(|hitboxes| hitboxes.made);
    let has_wrong_hitbox = made_hitbox
        .map_or(wanted_hitbox.is_some() && !rig.has_hitbox(), |made| Some(made.1) != wanted_hitbox);
    rig.lacks_children |= has_wrong_hitbox || health::known(view).is_none();
    rig.has_work |=
        rig.lacks_children || health::is_outdated(view, view.max_health()) || variants::is_outdated(view);
    if view.is_remote() {
        return;
    }
    let map = context.map(&rig.map);
    rig.mover.set_step_height(map.step_height());
    view.agent.with(|agent| agent.map = map.id());
    if config.motion.flies() {
        flying::sync(view, &rig.body_node, context);
    }
    read_patrol_route(view, rig, is_settled, context);
    if rig.map.traveller.is_some() {
        let (bound_for, ordered) = view.brain(|brain| (brain.destination(), brain.ordered_place()));
        let places = [Some(rig.mover.current_origin()), bound_for, ordered, goal.map(|goal| goal.at)];
        context.cover(&rig.map, Bounds::around(places.into_iter().flatten()));
    }
    warn_of_mistakes(view, rig, config, is_settled, context);
    if is_settled && (thoroughly || rig.age < GRACE_TIME + SYNC_INTERVAL) && profile.has_own_behaviour() {
        behaviour::with_vocabulary(&node, true, |known| {
            context.warn_of_behaviour(view.node_id, &profile, known)
        });
    }
}

fn watch_authority(view: &NodeView, rig: &mut Rig, node: &Gd<Node>) {
    let is_online = scene::is_online(node) || view.is_remote();
    let is_remote = view.check_remote();
    if is_online || is_remote {
        rig.authority.get_or_insert_with(|| Box::new((node.clone(), 0))).1 = node.get_multiplayer_authority();
    } else {
        rig.authority = None;
    }
    // Keys from before a change of authority say nothing of now.
    view.in_optional_state(|OptionalState { mirror, .. }| {
        if is_remote { mirror.sender.take().map(drop) } else { mirror.receiver.take().map(drop) }
    });
}

fn read_settings(view: &NodeView, rig: &mut Rig, config: &Config) {
    let setup = view.setup();
    rig.wants_drawing = setup.debug_draw || view.partner().is_some_and(|animal| animal.setup().debug_draw);
    (rig.game_moves, rig.game_turns) = (!setup.move_body, !setup.turn_body);
    rig.mover.use_model_front(setup.uses_model_front);
    rig.hovers &= setup.move_body;
    rig.glides = setup.move_body && (rig.hovers || rig.mover.glides(config.motion.mode));
    rig.corpse_removal = config.life.corpse_removal;
}

fn read_patrol_route(view: &NodeView, rig: &Rig, is_settled: bool, context: &mut WorldContext) {
    let (route, has_points) = (view.setup().patrol_route, view.brain(|brain| brain.has_patrol_route()));
    if !(matches!(view.state(), StateId::Idle | StateId::Patrol) || route.is_some() && !has_points) {
        return;
    }
    let route = space::find(route);
    // A route under the body moves with it, so only its first reading is any use.
    if !(has_points && route.as_ref().is_some_and(|route| rig.body_node.is_ancestor_of(&**route))) {
        view.brain(|brain| patrol_route::give(brain, route.as_ref()));
    }
    match view.brain(|brain| brain.patrol_route().len()) {
        most @ patrol_route::MOST_POINTS => context.warn_once(view.node_id, &format!("it uses only the first {most} points of its patrol_route. Split the route.")),
        0 if route.is_some() && is_settled => context.warn_once(view.node_id, "it wanders, because its patrol_route has no points. Give the path a curve, or the node markers as children."),
        _ => {}
    }
}

/// Those that only show in play.
fn warn_of_mistakes(
    view: &NodeView,
    rig: &Rig,
    config: &Config,
    is_settled: bool,
    context: &mut WorldContext,
) {
    let (sim, map, walks) = (Rc::clone(&context.sim), context.map(&rig.map), !config.motion.flies());
    // An enemy in a scene of its own never meets its level's navmesh in the editor.
    let baked_radius = map
        .baked_radius(sim.borrow().nav(map.id()))
        .filter(|_| is_settled && !rig.mover.glides(config.motion.mode));
    if walks && map.missing_for() > GRACE_TIME {
        context.warn_once(view.node_id, bake::no_floor(config));
    }
    if is_settled
        && walks
        && sim
            .borrow()
            .nav(context.map(&rig.map).id())
            .mesh()
            .is_some_and(|mesh| !mesh.has_layers(rig.layers))
    {
        context.warn_once(
            view.node_id,
            &format!("it cannot move, because no navigation region has any of its layers. Match navigation_layers on its NavigationAgent{} and on the region.", view.space.name()),
        );
    }
    if let Some(mistake) =
        baked_radius.and_then(|radius| bake::too_wide(rig.mover.shape().half_width(), radius)).or_else(|| {
            (is_settled && view.space.is_flat()).then(|| {
                bake::wrong_scale(
                    view.space,
                    rig.mover.shape().radius / view.space.size_in_scale(&rig.body_node),
                    config,
                )
            })?
        })
    {
        context.warn_once(view.node_id, &mistake);
    }
    rig.mover
        .mistake(config.motion.mode)
        .filter(|_| is_settled && !rig.game_moves)
        .into_iter()
        .for_each(|mistake| context.warn_once(view.node_id, mistake));
    let cannot_flee = || {
        view.partner().is_none()
            && view.role == Role::Hunter
            && scripting::node_for(view, StateId::Flee).is_none()
    };
    if is_settled && config.reaction.flee_below_health > 0.0 && cannot_flee() {
        context.warn_once(
            view.node_id,
            &format!(
                "it never flees, although flee_below_health is set. Add a {} beside it.",
                view.space.own_class("FleeBrain")
            ),
        );
    }
}
