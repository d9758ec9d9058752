//! The variants and the effects of a horde's members. An effect costs nothing between two of its pulses.

use super::context::Context;
use super::events::Request;
use super::members::Horde;
use super::rows::{Member, MemberStatus, NEVER, Presence};
use super::strides::LONGEST_SILENCE;
use crate::base::ids::EnemyId;
use crate::base::math::{at_height, yaw_of};
use crate::config::{Effect, StateId, Variant};
use crate::rules::damage::{Attacker, Health, Poise, Victim, apply_damage};
use crate::rules::effects::{Status, piece_offsets};
use glam::Vec3;
use std::sync::Arc;

/// A health and its resistance, under an effect that can be neither dodged nor blocked.
struct Afflicted<'a>(&'a mut Health, f32);

impl Victim for Afflicted<'_> {
    fn health(&self) -> Option<Health> {
        Some(*self.0)
    }

    fn defend(&mut self) -> f32 {
        1.0
    }

    fn resistance(&self) -> f32 {
        self.1
    }

    fn suffer(&mut self, health: Health, _: f64) {
        *self.0 = health;
    }
}

impl MemberStatus {
    #[inline]
    pub fn catch_up(&mut self, tick: u32, delta: f32) {
        self.status.advance(tick.wrapping_sub(std::mem::replace(&mut self.advanced_in, tick)) as f32 * delta);
    }
}

/// Runs on any thread.
pub(super) fn bear_effects(
    Member { status, health, effects_due, .. }: &mut Member,
    context: &Context,
    ask: &mut impl FnMut(Request),
) {
    let (tick, delta, resistances) =
        (context.tick, context.world.delta, &context.config.reaction.resistances);
    let Some(own) = status else { return };
    own.catch_up(tick, delta);
    let has_ended = own.status.settle(|it, amount| {
        let resistance = resistances.against(&it.effect.damage_type);
        if apply_damage(&mut Afflicted(health, resistance), amount.into()) && context.reports_damage {
            ask(Request::ReportDamage(amount * resistance));
        }
    });
    *effects_due = own
        .status
        .due_in()
        .map_or(NEVER, |time| tick.saturating_add((time / delta) as u32).saturating_add(1));
    if has_ended || health.is_dead() {
        ask(Request::Review);
    }
}

impl Horde {
    /// Lets `edit` at a member's status, and brings its row and its brain into line with that.
    pub(super) fn edit_status<R>(&mut self, index: usize, edit: impl FnOnce(&mut Status) -> R) -> R {
        let (tick, member, own_tint) = (self.work.tick, &mut self.members[index], self.looks[index].tint);
        let own = member.status.get_or_insert_with(|| {
            Box::new(MemberStatus { status: Status::default(), own_tint, advanced_in: tick })
        });
        own.catch_up(tick, self.work.delta);
        let result = edit(&mut own.status);
        let (size, has_effects) = (own.status.size_scale(), !own.status.effects().is_empty());
        self.motions[index].set_size(size);
        self.largest_size = self.largest_size.max(self.motions[index].size());
        self.has_had_effects |= has_effects;
        member.effects_due = if has_effects { tick } else { NEVER };
        self.review(index);
        result
    }

    /// After a change of its status, or a death that its row does not know of yet.
    pub(super) fn review(&mut self, index: usize) {
        let member = &mut self.members[index];
        let is_dead = member.health.is_dead() || member.brain.state() == StateId::Dead;
        if let Some(own) = &mut member.status {
            is_dead.then(|| own.status.clear_effects());
            self.looks[index].tint = own.own_tint * own.status.tint();
            let modifiers = own.status.modifiers();
            if modifiers != member.brain.modifiers() {
                self.tell(index, |member, _, config| member.brain.set_modifiers(modifiers, config));
            }
        }
        if is_dead && self.motions[index].presence != Presence::Dead {
            self.tell(index, |member, _, _| member.brain.notice_health(member.health));
            self.lay_down(index);
        }
    }

    /// For one who has died.
    pub(super) fn await_split(&mut self) {
        if let Some(attack) = self.config.combat.on_death.as_ref().filter(|_| self.config.combat.splits()) {
            self.splits_for = attack.windup + LONGEST_SILENCE;
        }
    }

    /// Whether more may come of those who have died.
    pub fn awaits_pieces(&self) -> bool {
        self.splits_for > 0.0
    }

    /// It keeps its share of its health.
    pub(super) fn set_variant(&mut self, index: usize, variant: Option<Arc<Variant>>) {
        let max = self.config.life.max_health * variant.as_ref().map_or(1.0, |variant| variant.health_scale);
        let health = &mut self.members[index].health;
        *health = health.rescaled(max);
        self.edit_status(index, |status| status.variant = variant);
    }

    /// As [`Self::spawn`].
    pub fn spawn_variant(
        &mut self,
        feet: Vec3,
        yaw: Option<f32>,
        variant: Option<Arc<Variant>>,
    ) -> Option<EnemyId> {
        let id = self.spawn(feet, yaw)?;
        variant.into_iter().for_each(|variant| self.set_variant(self.len() - 1, Some(variant)));
        Some(id)
    }

    /// One of the pieces of an enemy that has split. It knows where its target is.
    pub fn spawn_piece(&mut self, feet: Vec3, yaw: f32, variant: Arc<Variant>) -> Option<EnemyId> {
        let id = self.spawn_variant(feet, Some(yaw), Some(variant))?;
        self.members.last_mut()?.brain.hunt();
        Some(id)
    }

    /// Carries out a summoning on death with its own kind.
    pub fn split(&mut self, id: EnemyId) -> Option<()> {
        let (motion, attack) = (self.motions[self.index_of(id)?], self.config.combat.on_death.as_ref()?);
        let piece =
            Arc::new(attack.piece_of(self.status_of(id).and_then(|status| status.variant.as_deref()))?);
        for offset in piece_offsets(attack.summon_count, self.shape.radius * motion.size()) {
            self.spawn_piece(motion.feet + at_height(offset, 0.0), yaw_of(motion.facing), piece.clone())?;
        }
        Some(())
    }

    /// `None` if it is gone, or plain.
    pub fn status_of(&self, id: EnemyId) -> Option<&Status> {
        Some(&self.members[self.index_of(id)?].status.as_ref()?.status)
    }

    pub fn statuses(&self) -> impl Iterator<Item = &Status> {
        self.members.iter().filter_map(|member| Some(&member.status.as_ref()?.status))
    }

    /// False if it is dead, gone or immune.
    pub fn apply_effect(&mut self, id: EnemyId, effect: &Arc<Effect>, source: Option<Attacker>) -> bool {
        let is_immune = self.config.reaction.resistances.against(&effect.damage_type) == 0.0;
        let Some(index) = self.living_index(id).filter(|_| !is_immune) else { return false };
        if self.edit_status(index, |status| status.apply(effect, source.map(|it| it.id))) && source.is_some()
        {
            self.tell(index, |member, _, config| member.brain.resent_effect(effect, source, config));
        }
        true
    }

    /// Returns whether it had it.
    pub fn remove_effect(&mut self, id: EnemyId, name: &str) -> bool {
        let index = self.living_index(id).filter(|index| self.members[*index].status.is_some());
        index.is_some_and(|index| self.edit_status(index, |status| status.remove(name)))
    }

    /// What the node of a member who is promoted starts with. The row keeps only the variant.
    pub fn hand_over_status(&mut self, id: EnemyId) -> (Status, Poise) {
        let Some(index) = self.living_index(id) else { return Default::default() };
        let take = |status: &mut Status| {
            let whole = status.clone();
            status.clear_effects();
            whole
        };
        let status = self.members[index].status.is_some().then(|| self.edit_status(index, take));
        (status.unwrap_or_default(), self.members[index].brain.poise())
    }

    /// After [`Self::demote`].
    pub fn take_back_status(&mut self, id: EnemyId, status: Status, poise: Poise) {
        let Some(index) = self.living_index(id) else { return };
        self.members[index].brain.set_poise(poise);
        if !status.is_plain() || self.members[index].status.is_some() {
            self.edit_status(index, |own| *own = status);
        }
    }
}
