//! A hit on its way into an `AIHealth`: defence, the script's say, and then the change.

use crate::space;
use crate::support::convert::{actor_id, lookup};
use crate::support::vitals::{Damage, HealthOwner, Vitals};
use crate::support::{report, scene};
use enemy_ai_core::rules::damage::{Attacker, Health, Victim, apply_damage};
use glam::Vec3;
use godot::prelude::*;

/// Damage on its way in.
pub struct IncomingHit {
    pub amount: f64,
    pub source: Option<Gd<Node>>,
    /// The member of a horde that has dealt it, for whom the horde is the `source`.
    pub member: Option<Attacker>,
    /// The way that it travels, if the weapon has said.
    pub direction: Option<Vec3>,
}

impl IncomingHit {
    /// From a game's own weapon.
    pub fn new(amount: f64, source: Option<Gd<Node>>) -> Self {
        Self { amount, source, member: None, direction: None }
    }

    fn living_source(&self) -> Option<Gd<Node>> {
        self.source.clone().filter(Gd::is_instance_valid)
    }

    fn attacker(&self) -> Option<Attacker> {
        self.member.or_else(|| {
            let body = space::actor_behind(self.living_source()?)?;
            Some(Attacker { id: actor_id(body.instance_id()), at: body.position() })
        })
    }
}

struct Struck<'a>(&'a Vitals, IncomingHit);

impl Victim for Struck<'_> {
    fn health(&self) -> Option<Health> {
        (!self.0.is_remote() && !self.0.is_invulnerable.get()).then(|| self.0.get())
    }

    fn defend(&mut self) -> f32 {
        self.0.owner().map_or(1.0, |owner| owner.defend(&|| self.1.attacker()))
    }

    fn modify(&mut self, amount: f64) -> f64 {
        self.0.modified(amount, &self.1.source)
    }

    fn suffer(&mut self, health: Health, amount: f64) {
        let Self(vitals, hit) = self;
        let (source, attacker) = (hit.living_source(), vitals.owner().and_then(|_| hit.attacker()));
        let away_from_attacker = || {
            let body = space::of(lookup::<Node>(Some(vitals.node))?.get_parent()?)?;
            (body.position()? - hit.attacker()?.at?).try_normalize()
        };
        let direction = health.is_dead().then(|| hit.direction.or_else(away_from_attacker)).flatten();
        vitals.last_hit(|last| {
            (last.attacker, last.direction) = (source.as_ref().map(Gd::instance_id), direction)
        });
        vitals.change(health, Some(Damage { amount, source, attacker }));
    }
}

impl Vitals {
    /// This reaches scripts.
    pub fn take_hit(&self, hit: IncomingHit) {
        let amount = hit.amount;
        if !apply_damage(&mut Struck(self, hit), amount) {
            // It may have dodged.
            self.owner().into_iter().for_each(HealthOwner::announce);
        }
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
