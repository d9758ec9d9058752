//! Joining and leaving a world, and giving the body the children that it lacks.

use super::combat::{health, targets};
use super::founders;
use super::network::placed;
use super::view::{Navigator, NodeView, Pending, Rig};
use crate::support::convert::{actor_id, lookup};
use crate::support::{report, scene};
use crate::{network, runtime};
use enemy_ai_core::config::Role;
use godot::prelude::*;
use std::rc::Rc;

/// What the engine tells a brain's node.
pub enum Notice {
    EnteredWorld,
    LeftWorld,
    /// It was paused, disabled, or let run again.
    ProcessingChanged,
    AboutToBeFreed,
}

/// The node is bound during a notification, so this reaches no script.
pub fn notify(view: &Rc<NodeView>, notice: Notice) {
    match notice {
        Notice::EnteredWorld | Notice::LeftWorld if scene::in_editor() => {}
        Notice::EnteredWorld => {
            placed::gate(view);
            runtime::admit(view.clone());
        }
        Notice::LeftWorld => {
            view.leave_world();
            network::withdraw(view.node_id);
            let partner = std::mem::take(&mut view.links().partner);
            if let Some(partner) = partner.upgrade() {
                partner.links().partner = Default::default();
                partner.request(Pending::Sync);
                runtime::admit(partner);
            }
        }
        Notice::ProcessingChanged => view.request(Pending::Sync),
        Notice::AboutToBeFreed => {
            view.links().membership = None;
            health::free_if_unplaced(view);
        }
    }
}

/// Puts a brain that has entered the tree to work. Doing it twice is harmless.
pub fn register(view: &Rc<NodeView>) {
    if view.agent.is_attached() || !view.node().is_some_and(|node| node.is_inside_tree()) {
        return;
    }
    let Some(body) = view.body() else {
        return report::warn_once(view.node_id, &view.parent_mistake());
    };
    view.pair_up();
    if !NodeView::on(&body).is_some_and(|driver| Rc::ptr_eq(&driver, view)) {
        if view.partner().is_none() {
            report::warn_once(
                view.node_id,
                "it does nothing, because its body already has a brain of this kind. Remove one of them.",
            );
        }
        return;
    }
    if view.links().membership.is_none() {
        founders::note(view);
        placed::offer(view);
    }
    let departures = view.counters().departures;
    if view.with_rig(|rig| rig.body_id) != Some(body.instance_id()) {
        if health::node(view).is_some_and(|node| node.get_parent().is_some()) {
            view.links().vitals = None;
        }
        view.rig.replace(Some(Rig::new(body.clone())));
    }
    ensure_children(view);
    // Adding nodes runs scripts, which may have removed this one.
    if let Some(world) = (view.counters().departures == departures).then(|| body.world()).flatten() {
        view.request(Pending::Sync);
        view.agent.with(|agent| agent.body.id = actor_id(body.instance_id()));
        if !runtime::join(world, view.clone(), body.collider()) {
            runtime::admit(view.clone());
        }
    }
}

/// Finds or makes the body's health, navigation agent and hitboxes.
pub(super) fn ensure_children(view: &Rc<NodeView>) -> Option<()> {
    let (mut body, shape, profile) = (view.body()?, view.with_rig(|rig| rig.mover.shape())?, view.profile());
    let vitals = health::vitals(view);
    view.check_remote();
    health::tell_agent(view, vitals.get(), None);
    targets::join_faction(view, &mut body, &profile.faction);
    let mut missing: Vec<Gd<Node>> =
        health::node(view).filter(|node| node.get_parent().is_none()).into_iter().collect();

    let space = body.space();
    let navigator = Navigator::new(space.navigation_agent(&body).unwrap_or_else(|| {
        let made = space.make_navigation_agent(&shape);
        missing.push(made.node());
        made
    }));

    let (mut areas, mut new_hitbox) = (Vec::new(), None);
    let front = view.setup().uses_model_front;
    let wanted =
        profile.config.combat.makes_hitbox.then(|| (shape, profile.config.combat.melee_range(), front));
    let mut made = view.with_rig(|rig| rig.hitboxes.as_ref()?.made)?.filter(|made| made.0.lookup_validity());
    if let Some(mut outdated) = lookup::<Node>(made.take_if(|made| Some(made.1) != wanted).map(|made| made.0))
    {
        outdated.set_name("Outdated");
        outdated.queue_free();
    }
    if view.role == Role::Hunter {
        areas = space.hitboxes(&body);
        if let Some((shape, reach, _)) = wanted.filter(|_| areas.is_empty()) {
            let area = space.make_hitbox(&body, &shape, reach, front);
            made = Some((area.instance_id(), (shape, reach, front)));
            areas.push(area.instance_id());
            new_hitbox = Some(area.node());
        }
    }
    view.with_rig(|rig| {
        rig.navigator.take_if(|known| !known.node.is_instance_valid() || known.node != navigator.node);
        rig.navigator.get_or_insert(navigator);
        rig.lacks_children = false;
        if rig.hitboxes.is_some() || !areas.is_empty() {
            rig.hitboxes.get_or_insert_default().set_areas(areas, made);
        }
    });
    for node in missing {
        if body.is_instance_valid() { body.add_child(&node) } else { node.free() }
    }
    if let Some(node) = new_hitbox {
        if body.is_instance_valid() { space.pivot(&body).add_child(&node) } else { node.free() }
    }
    Some(())
}
