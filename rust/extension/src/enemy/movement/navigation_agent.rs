//! Makes the body's navigation agent node mean what it says: its settings, its signals, and its place among
//! the game's avoidance agents.

use super::flying;
use crate::enemy::view::{Milestone, Navigator, NodeView, Rig};
use crate::runtime::WorldContext;
use crate::space::{self, NavigationAgent, World};
use enemy_ai_core::config::StateId;
use glam::Vec3;
use godot::prelude::*;

const SIGNALS: [&str; 5] =
    ["path_changed", "waypoint_reached", "link_reached", "target_reached", "navigation_finished"];

/// `thoroughly` also looks for settings that are ignored.
pub fn sync(view: &NodeView, rig: &mut Rig, thoroughly: bool, context: &mut WorldContext) {
    rig.navigator.take_if(|navigator| !navigator.node.is_instance_valid());
    rig.lacks_children |= rig.navigator.is_none();
    if let Some(Navigator { agent, .. }) = &rig.navigator {
        (rig.map.map, rig.layers) = (agent.map(), agent.layers());
        rig.wants_drawing |= agent.wants_drawing();
    }
    if !rig.map.map.is_valid() {
        rig.map.map = rig.body_node.world().map_or(rig.map.map, World::navigation_map);
    }
    if thoroughly || rig.map.traveller.is_none() {
        let (size, mask) = ((rig.mover.silhouette(), rig.mover.shape()), rig.mover.collision_mask());
        let fly_volume = || space::find(flying::volume_of(view, &rig.body_node));
        rig.map.traveller =
            size.0.and_then(|_| space::traveller(size, mask, &view.profile().config.motion, fly_volume));
    }
    let Some(navigator) = &mut rig.navigator else { return };
    let distance = navigator.agent.has_own_target_distance().then(|| navigator.agent.target_distance());
    let avoidance_mask = navigator.agent.avoidance_mask();
    let (destination, is_alive) = view.agent.with(|agent| {
        (agent.navigation.collision_mask, agent.navigation.avoidance_mask) =
            (rig.mover.collision_mask(), avoidance_mask);
        agent.navigation.arrival_distance = distance.unwrap_or(0.0);
        (agent.brain().destination(), agent.brain().state() != StateId::Dead)
    });
    if std::mem::replace(&mut navigator.shown_target, navigator.agent.target()) != navigator.shown_target {
        let name = view.space.name();
        context.warn_once(view.node_id, &format!("it ignores the target_position that was set on its NavigationAgent{name}. Call order_move() on the brain instead."));
    }
    destination.into_iter().for_each(|at| navigator.show_target(at));
    if let Some(mistake) = thoroughly.then(|| navigator.agent.ignored_settings()).flatten() {
        context.warn_once(view.node_id, &mistake);
    }
    let origin = rig.mover.current_origin();
    navigator.show_to_avoiders(is_alive && context.map(&rig.map).has_avoiders_near(origin), origin);
    let has_listener = context
        .navigator_signals
        .get_or_insert_with(|| SIGNALS.map(StringName::from))
        .iter()
        .any(|signal| navigator.node.has_connections(signal));
    navigator.trip = has_listener.then(|| navigator.trip.take().unwrap_or_default());
}

fn with_listened<R>(view: &NodeView, work: impl FnOnce(&mut Navigator) -> Option<R>) -> Option<R> {
    view.with_rig(|rig| {
        work(rig.navigator.as_mut().filter(|it| it.trip.is_some() && it.node.is_instance_valid())?)
    })?
}

/// This reaches scripts.
pub fn announce(view: &NodeView) -> Option<()> {
    let milestones = with_listened(view, |Navigator { agent: settings, trip, .. }| {
        view.agent.with(|agent| Some(trip.as_mut()?.follow(agent, &**settings)))
    })?;
    for milestone in milestones {
        match milestone {
            Milestone::NewPath(to) => {
                with_listened(view, |navigator| {
                    navigator.show_target(to);
                    Some(())
                });
                emit(view, "path_changed", |_| None)
            }
            Milestone::Waypoint(at) => {
                emit(view, "waypoint_reached", |agent| Some(agent.waypoint_details(at)))
            }
            Milestone::Finished { at_target } => {
                at_target.then(|| emit(view, "target_reached", |_| None));
                emit(view, "navigation_finished", |_| None)
            }
        };
    }
    Some(())
}

/// This reaches scripts.
pub fn announce_link(view: &NodeView, from: Vec3, to: Vec3) {
    emit(view, "link_reached", |agent| Some(agent.link_details(from, to)));
}

fn emit(
    view: &NodeView,
    signal: &str,
    details: impl FnOnce(&dyn NavigationAgent) -> Option<VarDictionary>,
) -> Option<()> {
    let (mut node, details) = with_listened(view, |Navigator { node, agent, .. }| {
        node.has_connections(signal)
            .then(|| (node.clone(), details(&**agent).map(|details| details.to_variant())))
    })?;
    node.emit_signal(signal, details.as_slice());
    Some(())
}
