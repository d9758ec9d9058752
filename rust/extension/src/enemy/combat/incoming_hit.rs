//! A hit on its way into an `AIHealth`: defence, the script's say, and then the change.

use crate::space;
use crate::support::convert::{actor_id, lookup};
use crate::support::vitals::{Damage, HealthOwner, Vitals};
use crate::support::{report, scene};
use enemy_ai_core::config::Payload;
use enemy_ai_core::rules::damage::{Attacker, Health, Victim, apply_damage};
use glam::Vec3;
use godot::prelude::*;
use std::sync::Arc;

/// Damage on its way in.
#[derive(Clone)]
pub struct IncomingHit {
    pub amount: f64,
    pub source: Option<Gd<Node>>,
    /// The member of a horde that has dealt it, for whom the horde is the `source`.
    pub member: Option<Attacker>,
    /// The way that it travels, if the weapon has said.
    pub direction: Option<Vec3>,
    pub payload: Option<Arc<Payload>>,
    /// It is an effect's.
    pub is_gradual: bool,
}

impl IncomingHit {
    /// From a game's own weapon.
    pub fn new(amount: f64, source: Option<Gd<Node>>) -> Self {
        Self { amount, source, member: None, direction: None, payload: None, is_gradual: false }
    }

    pub fn typed(amount: f64, source: Option<Gd<Node>>, damage_type: &StringName) -> Self {
        Self { payload: Self::payload_of(&damage_type.to_string()), ..Self::new(amount, source) }
    }

    fn payload_of(damage_type: &str) -> Option<Arc<Payload>> {
        (!damage_type.is_empty())
            .then(|| Arc::new(Payload { damage_type: damage_type.into(), effects: Vec::new() }))
    }

    fn living_source(&self) -> Option<Gd<Node>> {
        self.source.clone().filter(Gd::is_instance_valid)
    }

    pub fn attacker(&self) -> Option<Attacker> {
        self.member.or_else(|| {
            let body = space::actor_behind(self.living_source()?)?;
            Some(Attacker { id: actor_id(body.instance_id()), at: body.position() })
        })
    }
}

struct Struck<'a>(&'a Vitals, &'a IncomingHit);

impl Victim for Struck<'_> {
    fn health(&self) -> Option<Health> {
        (!self.0.is_remote() && !self.0.is_invulnerable.get()).then(|| self.0.get())
    }

    fn defend(&mut self) -> f32 {
        self.0.owner().filter(|_| !self.1.is_gradual).map_or(1.0, |owner| owner.defend(&|| self.1.attacker()))
    }

    fn resistance(&self) -> f32 {
        self.1.payload.as_ref().map_or(1.0, |payload| self.0.resistance(&payload.damage_type))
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
        vitals.change(health, Some(Damage { amount, source, attacker, is_gradual: hit.is_gradual }));
    }
}

impl Vitals {
    /// This reaches scripts.
    pub fn take_hit(&self, hit: IncomingHit) {
        if !apply_damage(&mut Struck(self, &hit), hit.amount) {
            // It may have dodged.
            return self.owner().into_iter().for_each(HealthOwner::announce);
        }
        for effect in hit.payload.iter().flat_map(|payload| &payload.effects) {
            self.apply_effect(effect, hit.attacker());
        }
    }

    /// This reaches scripts.
    pub(super) fn take_gradual_damage(&self, amount: f32, damage_type: &str, source: Option<Gd<Node>>) {
        let payload = IncomingHit::payload_of(damage_type);
        // The sum of a pulse's ticks is a little off.
        let amount = (f64::from(amount) * 1e3).round() / 1e3;
        self.take_hit(IncomingHit { payload, is_gradual: true, ..IncomingHit::new(amount, source) });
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
