//! A pawn's tie to its `AIHealth`.

use super::Pawn;
use super::actor_behind;
use crate::convert::{actor_id, lookup};
use crate::nodes::AIHealth;
use crate::scene::position;
use enemy_ai_core::combat::Health;
use enemy_ai_core::math::flat;
use godot::prelude::*;
use std::rc::Rc;

/// Tells a health node that a brain made from one that the user placed, even in a duplicate.
pub(super) const MADE_BY_BRAIN: &str = "_made_by_brain";

impl Pawn {
    /// A health node that is made here gets its parent in the next tick, since a body accepts no
    /// children during its own `_ready`.
    pub fn health(self: &Rc<Self>) -> Gd<AIHealth> {
        if !self.enlisted.get() {
            self.pair_up();
        }
        let leader = self.leader();
        if let Some(known) = lookup(leader.health.get()) {
            return known;
        }
        let mut health = leader.body().and_then(|body| AIHealth::of(&body)).unwrap_or_else(|| {
            let mut made = AIHealth::new_alloc();
            made.set_name("AIHealth");
            made.set_meta(MADE_BY_BRAIN, &true.to_variant());
            leader.profile_health.set(leader.settings().borrow().config.life.max_health);
            made.bind().vitals.set(Health::full(leader.profile_health.get()));
            made
        });
        health.bind_mut().pawn = Rc::downgrade(&leader);
        leader.health.set(Some(health.instance_id()));
        leader.chores_due.set(true);
        health
    }

    /// `hit` holds the damage and its source, if the change was one.
    pub fn on_health(&self, health: Health, hit: Option<(f64, Option<Gd<Node>>)>) {
        if self.is_puppet.get() {
            return;
        }
        self.agent.borrow_mut().brain.set_health(health.share());
        if health.is_dead() {
            self.leave_head_count();
            return self.agent.borrow_mut().brain.die("its health reached 0");
        }
        let Some((damage, source)) = hit else { return };
        self.hits_taken.set(self.hits_taken.get().wrapping_add(1));
        let (attacker, settings) = (source.and_then(actor_behind), self.settings());
        let config = &settings.borrow().config;
        let away =
            || Some(flat(position(&self.body()?)? - position(attacker.as_ref()?)?).normalize_or_zero());
        let away = (config.nerve.stagger_distance > 0.0).then(away).flatten().unwrap_or_default();
        let attacker = attacker.map(|attacker| actor_id(attacker.instance_id()));
        self.agent.borrow_mut().brain.hurt(damage as f32, attacker, away, config);
        self.has_new_attacker.set(self.has_new_attacker.get() || attacker.is_some());
    }

    pub fn pass_on_max_health(&self) {
        let max = self.settings().borrow().config.life.max_health;
        let outdated = self.with_rig(|rig| {
            rig.health_is_outdated = false;
            rig.health_is_ours && !self.is_puppet.get() && self.profile_health.replace(max) != max
        });
        if let Some(health) = lookup::<AIHealth>(self.health.get()).filter(|_| outdated == Some(true)) {
            let resized = health.bind().vitals.get().with_max(max);
            AIHealth::change(health, resized, None);
        }
    }

    pub(super) fn set_health(&self, current: f32) {
        if let Some(health) = lookup::<AIHealth>(self.health.get()) {
            let changed = health.bind().vitals.get().with_current(current);
            AIHealth::change(health, changed, None);
        }
    }
}
