//! A hit on its way into an `AIHealth`: defence, the script's say, and then the change.

use crate::space;
use crate::support::convert::lookup;
use crate::support::vitals::{HealthOwner, Vitals};
use crate::support::{report, scene};
use glam::Vec3;
use godot::prelude::*;

/// Damage on its way in.
pub struct IncomingHit {
    pub amount: f64,
    pub source: Option<Gd<Node>>,
    /// The way that it travels, if the weapon has said.
    pub direction: Option<Vec3>,
}

impl Vitals {
    /// This reaches scripts.
    pub fn take_hit(&self, IncomingHit { amount, source, direction }: IncomingHit) {
        let can_be_hurt = || !(self.is_remote() || self.get().is_dead() || self.is_invulnerable.get());
        let defender = self.owner().zip(source.as_ref()).filter(|_| can_be_hurt());
        let share = defender.and_then(|(owner, source)| owner.defend(source)).unwrap_or(1.0);
        if share == 0.0 {
            return self.owner().into_iter().for_each(HealthOwner::announce);
        }
        let Some(amount) = can_be_hurt()
            .then(|| self.modified(amount * f64::from(share), &source))
            .filter(|_| can_be_hurt())
        else {
            return;
        };
        let (health, source) = (self.get().changed_by(-amount as f32), source.filter(Gd::is_instance_valid));
        let away_from_source = || {
            let body = space::of(lookup::<Node>(Some(self.node))?.get_parent()?)?;
            (body.position()? - space::actor_behind(source.clone()?)?.position()?).try_normalize()
        };
        let direction = health.is_dead().then(|| direction.or_else(away_from_source)).flatten();
        self.last_hit(|last| {
            (last.attacker, last.direction) = (source.as_ref().map(Gd::instance_id), direction)
        });
        self.change(health, Some((amount, source)));
    }

    fn modified(&self, amount: f64, source: &Option<Gd<Node>>) -> f64 {
        let scripted = lookup::<Node>(Some(self.node)).filter(|node| node.get_script().is_some());
        let source = source.clone().filter(Gd::is_instance_valid);
        let answer =
            scripted.and_then(|node| scene::call_hook(&node, "_modify_damage", vslice![amount, source]));
        match answer.map(|answer| answer.try_to_relaxed::<f64>()) {
            None => amount,
            Some(Ok(modified)) if !modified.is_nan() => modified.max(0.0),
            Some(_) => {
                report::error(self.node, "its _modify_damage was ignored. Return a number from it.");
                amount
            }
        }
    }
}
