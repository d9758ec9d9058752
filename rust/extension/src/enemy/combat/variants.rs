//! Gives a node's body the variant that its brain has been set to. This reaches scripts.

use super::health;
use crate::enemy::view::{NodeView, Pending};
use crate::resources::AIVariant;
use enemy_ai_core::config::Variant as Scales;
use enemy_ai_core::rules::effects::Status;
use godot::prelude::*;
use std::rc::Rc;
use std::sync::Arc;

pub fn resource(view: &NodeView) -> Option<Gd<AIVariant>> {
    view.setup().optional.as_ref()?.variant.clone()
}

fn wanted(view: &NodeView) -> Option<Arc<Scales>> {
    resource(view).as_ref().map(AIVariant::snapshot)
}

/// The one that is in force.
pub fn worn(view: &NodeView) -> Option<Arc<Scales>> {
    view.links().vitals.as_ref()?.read_status(|status| status.variant.clone())
}

/// This reaches no script.
pub fn is_outdated(view: &NodeView) -> bool {
    wanted(view) != worn(view) && !view.is_remote()
}

/// One that has not started work yet takes it on in its first tick, since a pool first notes how it was without.
pub fn set(view: &Rc<NodeView>, variant: Option<Gd<AIVariant>>) {
    if variant != resource(view) {
        view.configure_optional(|optional| optional.variant = variant);
    }
    view.agent.is_attached().then(|| catch_up(view));
}

/// It keeps its share of its health.
pub fn catch_up(view: &Rc<NodeView>) {
    if is_outdated(view) {
        let (vitals, variant) = (health::vitals(view), wanted(view));
        let plain_max = vitals.get().max() / vitals.read_status(Status::health_scale);
        let max = plain_max * variant.as_ref().map_or(1.0, |variant| variant.health_scale);
        vitals.edit_status(|status| status.variant = variant);
        resize(view);
        vitals.change(vitals.get().rescaled(max), None);
    }
}

/// For a status that has come with its health: from a save, a horde or another peer.
pub fn adopt(view: &Rc<NodeView>) {
    let worn = worn(view);
    if worn != wanted(view) {
        view.configure_optional(|optional| optional.variant = worn.as_deref().map(AIVariant::of));
    }
    resize(view);
}

/// Takes the variant and the effects off one that goes into a pool.
pub fn strip(view: &NodeView) {
    if let Some(vitals) = health::known(view).filter(|vitals| vitals.status.borrow().is_some()) {
        vitals.edit_status(std::mem::take);
        resize(view);
    }
}

fn resize(view: &NodeView) -> Option<()> {
    let (body, size) = (view.body()?, worn(view).map_or(1.0, |variant| variant.size_scale));
    body.space().set_size(&body, size);
    view.request(Pending::Sync);
    Some(())
}
