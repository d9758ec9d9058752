//! What `AIHealth` and `AIHurtbox` both need to take a hit.

use crate::enemy::NodeView;
use crate::enemy::combat::health;
use crate::enemy::combat::{Delivery, IncomingHit, call_damage_method, hurtbox};
use crate::space::Spatial;
use crate::support::vitals::Vitals;
use crate::support::{report, scene};
use godot::prelude::*;
use std::rc::Rc;

/// Those of the nearest body that has any, from this node up.
pub(super) fn vitals_above(node: Gd<Node>) -> Option<Rc<Vitals>> {
    scene::ancestry(node)
        .find_map(|node| Vitals::of(&node).or_else(|| NodeView::on(&node).as_ref().map(health::vitals)))
}

pub(super) fn accepts_amount(id: InstanceId, method: &str, amount: f64) -> bool {
    amount >= 0.0 || report::accepts(id, &format!("{method}({amount})"), false, "an amount of 0 or more")
}

pub(super) fn hit_hurtbox(this: Spatial, mut hit: IncomingHit) {
    let (id, body) = (this.instance_id(), this.owning_body());
    let vitals = vitals_above(this.node());
    if vitals.as_ref().is_some_and(|vitals| vitals.get().is_dead()) {
        return;
    }
    let point = this.position().unwrap_or_default();
    hit.amount = hurtbox::pass_through(this.node(), hit.amount, &hit.source);
    if let Some(vitals) = vitals {
        return vitals.take_hit(hit);
    }
    let IncomingHit { amount, source, direction, .. } = hit;
    let delivery =
        Delivery { amount, source, point, direction: direction.unwrap_or_default(), ..Delivery::default() };
    if body.is_instance_valid() && call_damage_method(&body, "take_damage", true, &delivery).is_err() {
        report::error(
            id,
            "take_damage did nothing, because its body has no health. Add an AIHealth to the body.",
        );
    }
}
