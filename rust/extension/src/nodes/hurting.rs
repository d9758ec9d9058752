//! What `AIHealth` and `AIHurtbox` both need to take a hit.

use crate::enemy::NodeView;
use crate::enemy::combat::health;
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
