//! What a host does to one member between two ticks.

use super::events::HordeEvent;
use super::members::Horde;
use super::rows::{Cue, Member, Motion, Presence};
use crate::base::body::Body;
use crate::base::ids::{ActorId, EnemyId};
use crate::base::math::forward_of;
use crate::brain::Event;
use crate::config::{Config, Payload, StateId};
use crate::locomotion::Intent;
use crate::rules::damage::{Attacker, Health, Victim, apply_damage};
use glam::Vec3;

struct Struck<'a> {
    member: &'a mut Member,
    body: &'a Body,
    config: &'a Config,
    attacker: Option<Attacker>,
    damage_type: &'a str,
    suffered: &'a mut f32,
}

impl Victim for Struck<'_> {
    fn health(&self) -> Option<Health> {
        Some(self.member.health)
    }

    fn defend(&mut self) -> f32 {
        self.member.brain.defend(self.attacker, self.body, self.config)
    }

    fn resistance(&self) -> f32 {
        self.config.reaction.resistances.against(self.damage_type)
    }

    fn suffer(&mut self, health: Health, amount: f64) {
        (self.member.health, *self.suffered) = (health, amount as f32);
        self.member.brain.suffer(health, amount as f32, self.attacker, self.body, self.config);
    }
}

impl Horde {
    /// Lets `work` at a member's brain, and brings its row into line with what came of that.
    pub(super) fn tell<R>(&mut self, index: usize, work: impl FnOnce(&mut Member, &Body, &Config) -> R) -> R {
        let body = self.motions[index].body(self.id, &self.members[index], self.plain_body());
        let (motion, member, events) =
            (&mut self.motions[index], &mut self.members[index], &mut self.work.events);
        // A stagger or a dodge starts now, so the time before it must not count against it.
        let elapsed = self.work.tick.wrapping_sub(member.decided_in) as f32 * self.work.delta;
        member.brain.swap_events(events);
        let result = work(member, &body, &self.config);
        member.brain.swap_events(events);
        if !events.is_empty() {
            member.brain.cool(elapsed);
            member.decided_in = self.work.tick;
            motion.interrupt();
        }
        member.prompt();
        let mut has_died = false;
        for event in events.drain(..) {
            match event {
                Event::StateChanged { to: StateId::Stagger, .. } => motion.cue = Cue::Hit,
                Event::Callout(callout) => motion.show(callout),
                Event::Died => has_died = true,
                _ => {}
            }
        }
        has_died.then(|| self.lay_down(index));
        result
    }

    /// For one whose brain has died.
    pub(super) fn lay_down(&mut self, index: usize) {
        let (motion, member) = (&mut self.motions[index], &mut self.members[index]);
        if motion.presence == Presence::Dead {
            return;
        }
        (motion.presence, motion.cue, motion.velocity) = (Presence::Dead, Cue::Flash, Vec3::ZERO);
        (member.health, member.intent) = (member.health.with_current(0.0), Intent::REST);
        self.corpses += 1;
        self.events.push(HordeEvent::Died(motion.id, motion.feet));
        self.await_split();
        self.review(index);
    }

    /// False if it is dead or gone.
    pub fn damage(&mut self, id: EnemyId, amount: f32, attacker: Option<Attacker>) -> bool {
        self.hit(id, amount, None, attacker)
    }

    /// As [`Self::damage`]. A hit that it dodges or blocks leaves no effect.
    pub fn hit(
        &mut self,
        id: EnemyId,
        amount: f32,
        payload: Option<&Payload>,
        attacker: Option<Attacker>,
    ) -> bool {
        let Some(index) = self.living_index(id) else { return false };
        let damage_type = payload.map_or("", |payload| &payload.damage_type);
        let (suffered, before_death) = (&mut 0.0, self.events.len());
        let is_hurt = self.tell(index, |member, body, config| {
            apply_damage(&mut Struck { member, body, config, attacker, damage_type, suffered }, amount.into())
        });
        self.report_damage(index, *suffered, before_death);
        let (motion, brain) = (&mut self.motions[index], &self.members[index].brain);
        // A block shows in place of the hit that gets through it.
        if is_hurt && motion.presence != Presence::Dead && !matches!(motion.cue, Cue::Gesture(_)) {
            motion.cue = if brain.is_swinging() { Cue::Flash } else { Cue::Hit };
        }
        // A blast on thousands who are fighting already must not make them all think at once.
        if attacker.is_some() && brain.target().is_none() {
            motion.interrupt();
        }
        for effect in payload.filter(|_| is_hurt).iter().flat_map(|payload| &payload.effects) {
            self.apply_effect(id, effect, attacker);
        }
        true
    }

    /// `place` is its place among the events.
    pub(super) fn report_damage(&mut self, index: usize, amount: f32, place: usize) {
        if self.reports_damage && amount > 0.0 {
            self.events
                .insert(place, HordeEvent::Damaged(self.motions[index].id, amount, self.motions[index].feet));
        }
    }

    /// False if it is dead or gone.
    pub fn heal(&mut self, id: EnemyId, amount: f32) -> bool {
        let member = self.living_index(id).map(|index| &mut self.members[index]);
        member.map(|member| member.health = member.health.changed_by(amount)).is_some()
    }

    /// Staggers it, and slides it this far along the ground. False if it is dead or gone.
    pub fn knock_back(&mut self, id: EnemyId, push: Vec3) -> bool {
        let index = self.living_index(id);
        index
            .map(|index| self.tell(index, |member, _, config| member.brain.knock_back(push, config)))
            .is_some()
    }

    /// Puts it somewhere else at once. False if it is dead, gone or promoted.
    pub fn relocate(&mut self, id: EnemyId, feet: Vec3) -> bool {
        let index = self.index_of(id).filter(|index| self.motions[*index].presence == Presence::Living);
        let Some(index) = index else { return false };
        let (motion, member) = (&mut self.motions[index], &mut self.members[index]);
        motion.interrupt();
        (motion.feet, motion.velocity) = (feet, Vec3::ZERO);
        member.start_from(feet);
        self.tree_is_current = false;
        self.note_stray(index);
        true
    }

    /// For an actor whose body has started a new life.
    pub(crate) fn forget_actor(&mut self, actor: ActorId) {
        // Only those who have a target are worth a look at their brains.
        let hunting = self.members.iter_mut().filter(|member| member.target_distance < f32::MAX);
        hunting.for_each(|member| member.brain.forget(actor));
    }

    /// Hands a member to the host, or tells what the host has done with it since. It keeps its id.
    pub fn promote(
        &mut self,
        id: EnemyId,
        (feet, yaw): (Vec3, f32),
        health: Health,
        state: StateId,
        target: Option<ActorId>,
    ) {
        let Some(index) = self.living_index(id) else { return };
        let motion = &mut self.motions[index];
        (motion.feet, motion.facing, motion.velocity) = (feet, forward_of(yaw), Vec3::ZERO);
        (motion.presence, motion.may_listen, self.tree_is_current) = (Presence::Promoted, false, false);
        self.report_damage(index, self.members[index].health.current() - health.current(), self.events.len());
        self.tell(index, |member, _, _| {
            member.health = health;
            member.brain.notice_health(health);
            member.brain.mirror(state, "is a node".into(), target, (false, 0));
        });
        if self.motions[index].presence == Presence::Dead {
            self.despawn(id);
        }
    }

    /// Takes a promoted member back, with its health, its home and its target.
    pub fn demote(&mut self, id: EnemyId) {
        let Some(index) =
            self.index_of(id).filter(|index| self.motions[*index].presence == Presence::Promoted)
        else {
            return;
        };
        let (motion, before) = (&mut self.motions[index], &mut self.members[index]);
        let mut outline = before.brain.outline(motion.feet, &self.config);
        outline.state = if outline.target.is_some() { StateId::Pursuit } else { StateId::Idle };
        let mut fresh =
            Member::new(motion.feet, before.health, before.brain.random().seed(), (self.work.tick, index));
        fresh.brain.learn(before.brain.knowledge());
        *before = Member { status: before.status.take(), ..fresh };
        self.looks[index].facing = motion.facing;
        *motion = Motion::new(id, motion.feet, motion.facing);
        self.tell(index, |member, _, config| member.brain.resume(&outline, config));
        if self.members[index].status.is_some() {
            self.edit_status(index, |_| ());
        }
    }
}
