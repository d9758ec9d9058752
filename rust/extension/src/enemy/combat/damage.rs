//! Passing damage to a target, in whichever way it takes it.

use super::damage_method::{Delivery, call_damage_method};
use super::hurtbox;
use super::incoming_hit::IncomingHit;
use crate::space::Spatial;
use crate::support::convert::widen;
use crate::support::hurtboxes::any_hurtboxes;
use enemy_ai_core::rules::damage::{Attacker, Hit};
use glam::Vec3;
use godot::prelude::*;

/// The ways by which damage can reach a target that has no `AIHealth`.
pub struct DamageRoute<'a> {
    pub method: &'a str,
    /// A handler of `attack_hit` may be what hurts the target.
    pub game_listens: bool,
}

/// Returns the damage after any hurtbox, and a message if the target could not take it.
pub fn deal_damage(
    target: Spatial,
    hit: &Hit,
    (source, member): (Option<Gd<Node>>, Option<Attacker>),
    DamageRoute { method, game_listens }: DamageRoute,
) -> (f64, Result<(), String>) {
    let (vitals, has_parts, mut amount) = (target.vitals(), any_hurtboxes(&target), widen(hit.damage));
    let point = if has_parts || vitals.is_none() {
        hit.point.unwrap_or_else(|| chest(&target, hit))
    } else {
        Vec3::ZERO
    };
    if let Some(area) =
        has_parts.then(|| target.space().struck_hurtbox(&target, point, hit.direction)).flatten()
    {
        amount = hurtbox::pass_through(area.into(), amount, &source);
    }
    let outcome = match vitals {
        Some(vitals) => {
            let (direction, payload) = (hit.direction.try_normalize(), hit.payload.clone());
            vitals.take_hit(IncomingHit { member, direction, payload, ..IncomingHit::new(amount, source) });
            Ok(())
        }
        None if !target.is_instance_valid() || method.is_empty() => Ok(()),
        None => {
            let delivery = Delivery { amount, source, point, direction: hit.direction, push: hit.push };
            call_damage_method(&target, method, !game_listens && amount > 0.0, &delivery)
        }
    };
    (amount, outcome)
}

/// Where a melee attack meets its target.
fn chest(target: &Spatial, hit: &Hit) -> Vec3 {
    let shape = target.measure();
    let feet = shape.feet(target.position().unwrap_or_default());
    feet + Vec3::Y * shape.height * 0.5 - hit.direction * shape.inner_radius
}
