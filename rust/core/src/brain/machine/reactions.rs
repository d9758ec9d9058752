//! What a hit or an effect does to a brain.

use super::thinking::Brain;
use crate::base::body::Body;
use crate::base::math::{flat, forward_of};
use crate::brain::events::Callout;
use crate::config::{Config, Effect, EventName, Role, StateId};
use crate::rules::damage::{Attacker, Health, Parry, Poise, Shove};
use crate::rules::effects::Modifiers;
use crate::rules::transitions::Transition;
use glam::{Vec2, Vec3};

fn towards(attacker: Option<Attacker>, body: &Body) -> Vec2 {
    attacker
        .and_then(|attacker| attacker.at)
        .map_or(Vec2::ZERO, |at| flat(at - body.origin).normalize_or_zero())
}

impl Brain {
    /// It may dodge or block a hit. Returns the share of the damage that it takes.
    pub fn defend(&mut self, attacker: Option<Attacker>, body: &Body, config: &Config) -> f32 {
        let (tactics, towards) = (&config.tactics, towards(attacker, body));
        // It would not fight back, so hitting it would be free.
        let evades = config.hunt.heals_on_return
            && self.blackboard.post.is_leashed
            && self.state() == StateId::Returning;
        if evades && attacker.is_some() {
            return 0.0;
        }
        let is_aware = self.blackboard.sight.target().is_some() || forward_of(body.yaw).dot(towards) > 0.0;
        let is_able = is_aware
            && !self.is_asleep()
            && !matches!(self.state(), StateId::Stagger | StateId::Dead)
            && !self.is_swinging();
        if !is_able || tactics.dodge_chance + tactics.block_chance == 0.0 || towards == Vec2::ZERO {
            return 1.0;
        }
        let (defence, random) =
            (&mut self.blackboard.tactical.get_or_insert_default().defence, &mut self.blackboard.random);
        let (callout, share) = match defence.meet(forward_of(body.yaw), towards, tactics, random) {
            Some(Parry::Dodge) => (Callout::Dodge, 0.0),
            Some(Parry::Block) => (Callout::Block, tactics.blocked_damage),
            None => return 1.0,
        };
        self.blackboard.call_out(callout);
        // A hit that gets through is answered when it is suffered.
        (share == 0.0).then(|| self.turn_on(attacker, 1.0, config));
        share
    }

    /// For any change of its health.
    pub fn notice_health(&mut self, health: Health) {
        if health.is_dead() {
            self.die("its health reached 0");
        }
    }

    /// For damage that has left it with this health. It dies, or turns on the attacker and may stagger.
    pub fn suffer(
        &mut self,
        health: Health,
        amount: f32,
        attacker: Option<Attacker>,
        body: &Body,
        config: &Config,
    ) {
        self.notice_health(health);
        if self.state() == StateId::Dead {
            return;
        }
        self.turn_on(attacker, amount, config);
        if amount > 0.0 {
            self.blackboard.send(EventName::Hit, config);
        }
        let reaction = &config.reaction;
        if amount > 0.0 && (config.role == Role::Prey || health.share() < reaction.flee_below_health) {
            self.blackboard.threats().startle(towards(attacker, body).normalize_or(-forward_of(body.yaw)));
        }
        if self.blackboard.steadiness > 0.0 {
            return;
        }
        let loses_poise = reaction.poise > 0.0 && amount > 0.0 && self.state() != StateId::Stagger;
        let reason = match () {
            _ if loses_poise && self.blackboard.condition().poise.take(amount, reaction) => {
                "its poise was broken"
            }
            _ if reaction.stagger_threshold > 0.0 && amount >= reaction.stagger_threshold => {
                "took a heavy hit"
            }
            _ => return,
        };
        self.stagger(-towards(attacker, body) * reaction.stagger_distance, reason, config);
    }

    fn turn_on(&mut self, attacker: Option<Attacker>, threat: f32, config: &Config) {
        match (config.role, attacker) {
            (Role::Hunter, Some(attacker))
                if config.senses.retaliates && !self.blackboard.post.is_under_way() =>
            {
                self.add_threat(attacker.id, threat)
            }
            (Role::Prey, Some(attacker)) => self.blackboard.threats().frighten(attacker.id),
            _ => {}
        }
    }

    /// For an effect that it did not have. [`Self::set_modifiers`] carries it out.
    pub fn resent_effect(&mut self, effect: &Effect, attacker: Option<Attacker>, config: &Config) {
        if effect.is_harmful() {
            self.turn_on(attacker, effect.damage_per_second.max(1.0), config);
        }
    }

    pub fn modifiers(&self) -> Modifiers {
        self.blackboard.modifiers()
    }

    pub fn set_modifiers(&mut self, modifiers: Modifiers, config: &Config) {
        if modifiers != self.modifiers() {
            self.blackboard.condition().modifiers = modifiers;
            self.obey_modifiers(config);
        }
    }

    pub fn poise(&self) -> Poise {
        self.blackboard.condition.as_ref().map(|own| own.poise).unwrap_or_default()
    }

    /// For one that takes the place of another.
    pub fn set_poise(&mut self, poise: Poise) {
        if poise != self.poise() {
            self.blackboard.condition().poise = poise;
        }
    }

    /// Staggers it, and slides it along the ground. An animal has no state to be pushed in.
    pub fn knock_back(&mut self, push: Vec3, config: &Config) {
        if config.role == Role::Hunter && config.reaction.knockback_scale > 0.0 {
            self.stagger(flat(push), "was knocked back", config);
        }
    }

    fn stagger(&mut self, push: Vec2, reason: &'static str, config: &Config) {
        if self.scripts.is_interruptible(self.state()) {
            self.blackboard.shove =
                Shove::new(push * config.reaction.knockback_scale, config.reaction.stagger_time);
            self.propose(Transition { to: StateId::Stagger, reason });
        }
    }
}
