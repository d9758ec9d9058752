//! What a game can ask about a brain.

use super::view::NodeView;
use enemy_ai_core::base::math::at_height;
use enemy_ai_core::brain::Brain;
use glam::Vec3;
use godot::prelude::*;
use std::rc::Rc;

/// Asks the brain that thinks for this view.
pub fn read<R>(view: &Rc<NodeView>, question: impl FnOnce(&Brain) -> R) -> R {
    view.leader().brain(|brain| question(brain))
}

pub fn reason(view: &Rc<NodeView>) -> GString {
    let announced = view.leader().links().announced_reason.as_deref().map(GString::from);
    announced.unwrap_or_else(|| read(view, |brain| brain.reason().into()))
}

pub fn destination(view: &Rc<NodeView>) -> Vec3 {
    let here = || view.body().filter(|body| body.is_inside_tree()).map(|body| body.origin());
    read(view, Brain::destination).or_else(here).unwrap_or_default()
}

pub fn desired_velocity(view: &Rc<NodeView>) -> Vec3 {
    let climb = view.leader().agent.with(|agent| agent.controller.mover.climb());
    at_height(view.leader().desired_velocity.get(), climb)
}

/// The name of the attack that it started last.
pub fn attack_name(view: &NodeView) -> StringName {
    (&view.profile().weapon(view.brain(|brain| brain.last_attack())).name).into()
}

pub fn has_state(view: &Rc<NodeView>, name: &str) -> bool {
    super::scripting::find_state(&view.leader(), name).is_some()
}

/// The group that its body has joined for its faction's sake.
pub fn faction_group(view: &NodeView) -> Option<StringName> {
    view.in_optional_state(|optional| optional.faction_group.clone())
}
