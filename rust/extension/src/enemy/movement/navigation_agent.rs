//! Makes the body's `NavigationAgent3D` mean what it says: its settings, its signals, and its place among
//! the game's avoidance agents.

use crate::enemy::view::{Milestone, Navigator, NodeView, Rig};
use crate::runtime::WorldContext;
use crate::space::d3::navigation;
use crate::support::convert::{lookup, to_core, to_engine};
use enemy_ai_core::behavior::StateId;
use glam::Vec3;
use godot::classes::navigation_path_query_parameters_3d::PathMetadataFlags;
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::classes::{NavigationAgent3D, NavigationLink3D, NavigationServer3D};
use godot::prelude::*;

const SIGNALS: [&str; 5] =
    ["path_changed", "waypoint_reached", "link_reached", "target_reached", "navigation_finished"];
const DEFAULT_TARGET_DISTANCE: f32 = 1.0;

/// `thoroughly` also looks for settings that are ignored.
pub fn sync(view: &NodeView, rig: &mut Rig, thoroughly: bool, context: &mut WorldContext) {
    rig.navigator.take_if(|navigator| !navigator.node.is_instance_valid());
    rig.lacks_children |= rig.navigator.is_none();
    if let Some(Navigator { node, .. }) = &rig.navigator {
        (rig.map, rig.layers) = (node.get_navigation_map(), node.get_navigation_layers());
        rig.wants_drawing |= node.get_debug_enabled();
    }
    if !rig.map.is_valid() {
        rig.map = rig.mover.node.get_world_3d().map_or(rig.map, |world| world.get_navigation_map());
    }
    let Some(navigator) = &mut rig.navigator else { return };
    let (distance, avoidance_mask) =
        (navigator.node.get_target_desired_distance(), navigator.node.get_avoidance_mask());
    let (destination, is_alive) = view.agent.with(|agent| {
        (agent.navigation.collision_mask, agent.navigation.avoidance_mask) =
            (rig.mover.collision_mask(), avoidance_mask);
        agent.navigation.arrival_distance = if distance == DEFAULT_TARGET_DISTANCE { 0.0 } else { distance };
        (agent.brain().destination(), agent.brain().state() != StateId::Dead)
    });
    if std::mem::replace(&mut navigator.shown_target, navigator.node.get_target_position())
        != navigator.shown_target
    {
        context.warn_once(view.node_id, "it ignores the target_position that was set on its NavigationAgent3D. Call order_move() on the brain instead.");
    }
    destination.into_iter().for_each(|at| navigator.show_target(at));
    if let Some(mistake) = thoroughly.then(|| navigation::ignored_settings(&navigator.node)).flatten() {
        context.warn_once(view.node_id, &mistake);
    }
    let origin = to_core(rig.mover.node.get_global_position());
    navigator.show_to_avoiders(is_alive && context.map(rig.map).has_avoiders_near(origin), origin);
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
    let milestones = with_listened(view, |Navigator { node, trip, .. }| {
        view.agent.with(|agent| Some(trip.as_mut()?.follow(agent, node)))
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
            Milestone::Waypoint(at) => emit(view, "waypoint_reached", |node| {
                let server = NavigationServer3D::singleton();
                let map = node.get_navigation_map();
                let region = (server.map_get_iteration_id(map) > 0)
                    .then(|| server.map_get_closest_point_owner(map, to_engine(at)));
                let region = region.filter(Rid::is_valid);
                let owner = region
                    .and_then(|region| InstanceId::try_from_i64(server.region_get_owner_id(region) as i64));
                Some(details(node, at, PathSegmentType::REGION, region.unwrap_or(Rid::Invalid), owner))
            }),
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
    emit(view, "link_reached", |node| {
        let link = navigation::link_between(node.get_navigation_map(), from, to);
        let rid = lookup::<NavigationLink3D>(link).map_or(Rid::Invalid, |link| link.get_rid());
        let mut details = details(node, from, PathSegmentType::LINK, rid, link);
        details.set("link_entry_position", to_engine(from));
        details.set("link_exit_position", to_engine(to));
        Some(details)
    });
}

fn emit(
    view: &NodeView,
    signal: &str,
    details: impl FnOnce(&NavigationAgent3D) -> Option<VarDictionary>,
) -> Option<()> {
    let mut node = with_listened(view, |navigator| Some(navigator.node.clone()))
        .filter(|node| node.has_connections(signal))?;
    let details = details(&node).map(|details| details.to_variant());
    node.emit_signal(signal, details.as_slice());
    Some(())
}

fn details(
    node: &NavigationAgent3D,
    at: Vec3,
    kind: PathSegmentType,
    rid: Rid,
    owner: Option<InstanceId>,
) -> VarDictionary {
    let mut details = VarDictionary::new();
    details.set("position", to_engine(at));
    let optional = [
        (PathMetadataFlags::TYPES, "type", kind.ord().to_variant()),
        (PathMetadataFlags::RIDS, "rid", rid.to_variant()),
        (PathMetadataFlags::OWNERS, "owner", lookup::<Object>(owner).to_variant()),
    ];
    for (_, key, value) in optional.iter().filter(|entry| node.get_path_metadata_flags().is_set(entry.0)) {
        details.set(*key, value);
    }
    details
}
