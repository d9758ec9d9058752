//! What a host can tell a brain between ticks.

use super::machine::Brain;
use crate::behavior::blackboard::{Home, Lead, Order, PatrolPoint, Shove, Swing};
use crate::behavior::events::Event;
use crate::behavior::scripts::Scripted;
use crate::behavior::states::ActiveState;
use crate::behavior::tactical::evasion;
use crate::behavior::transitions::{StateId, Transition};
use crate::config::{Config, Life, Role};
use crate::ids::ActorId;
use crate::ids::SquadId;
use glam::{Vec2, Vec3};
use std::borrow::Cow;

/// Why a request was refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    IsDead,
    NoTarget,
    NoPatrolRoute,
    NoOrder,
    CannotFlee,
    OnlyFlees,
}

impl Brain {
    pub fn name_target(&mut self, target: Option<ActorId>) {
        self.blackboard.sight.name(target);
    }

    pub fn name_threat(&mut self, threat: Option<ActorId>) {
        if threat.is_some() || self.blackboard.threats.is_some() {
            self.blackboard.threats().named = threat;
        }
    }

    pub fn set_team(&mut self, squad: Option<SquadId>, leader: Option<ActorId>) {
        if squad.is_some() || leader.is_some() || self.blackboard.tactical.is_some() {
            let own = self.blackboard.tactical();
            own.leader_hits.take_if(|_| own.leader != leader);
            (own.squad, own.leader) = (squad, leader);
        }
    }

    /// It may dodge or block a hit. `ahead` and `towards` the attacker are unit directions. Returns the share of
    /// the damage that it takes.
    pub fn defend(&mut self, ahead: Vec2, towards: Vec2, config: &Config) -> f32 {
        let is_able = !matches!(self.state(), StateId::Stagger | StateId::Dead) && !self.is_swinging();
        let has_defence = config.tactics.dodge_chance + config.tactics.block_chance > 0.0;
        if is_able && has_defence && towards != Vec2::ZERO {
            evasion::defend(ahead, towards, &mut self.blackboard, &config.tactics)
        } else {
            1.0
        }
    }

    /// For the debugger to draw.
    pub fn show_scores(&mut self, scores: Vec<(Vec3, f32)>) {
        self.blackboard.tactical().scores = scores;
    }

    /// For a host that only shows it.
    pub fn mirror_posture(&mut self, is_in_cover: bool, is_crouching: bool) {
        if is_in_cover || self.blackboard.tactical.is_some() {
            let posture = &mut self.blackboard.tactical().posture;
            (posture.is_in_cover, posture.is_crouching) = (is_in_cover, is_crouching);
        }
    }

    pub fn set_patrol_route(&mut self, points: impl IntoIterator<Item = PatrolPoint>) {
        self.blackboard.post.set_route(points);
    }

    pub fn set_home(&mut self, at: Vec3) {
        self.blackboard.post.is_home_new = true;
        (self.blackboard.post.home, self.blackboard.post.given_up_at) = (Some(Home { at, yaw: None }), None);
    }

    /// From 0 to 1.
    pub fn set_health(&mut self, share: f32) {
        self.blackboard.health = share;
    }

    /// With `consult`, every change of its own accord but death becomes an [`Event::Proposed`].
    pub fn set_scripts(&mut self, scripted: impl IntoIterator<Item = Scripted>, consult: bool) {
        self.scripts.consults_host = consult;
        self.scripts.states.clear();
        self.scripts.states.extend(scripted);
        match self.state() {
            id @ StateId::Custom(_) if !self.scripts.replaces(id) => {
                self.change(StateId::Idle, "its state was removed".into())
            }
            StateId::Dead => {}
            id if self.scripts.replaces(id) != self.is_scripted() => {
                self.state = ActiveState::enter(id, &self.scripts)
            }
            _ => {}
        }
    }

    /// `away` is the unit direction in which the hit pushes it.
    pub fn hurt(&mut self, damage: f32, attacker: Option<ActorId>, away: Vec2, config: &Config) {
        match (config.role, attacker) {
            _ if self.state() == StateId::Dead => return,
            (Role::Hunter, Some(attacker)) if config.senses.retaliates => self.add_threat(attacker, damage),
            (Role::Prey, Some(attacker)) => self.blackboard.threats().frighten(attacker),
            _ => {}
        }
        let nerve = &config.nerve;
        if nerve.stagger_threshold > 0.0 && damage >= nerve.stagger_threshold && self.blackboard.poise <= 0.0
        {
            self.stagger(
                away * nerve.stagger_distance * nerve.knockback_scale,
                nerve.stagger_time,
                "took a heavy hit",
            );
        }
    }

    /// For one that takes the place of an enemy who was hunting this actor.
    pub fn take_over_target(&mut self, target: ActorId) {
        self.blackboard.sight.provoke(target);
    }

    pub fn add_threat(&mut self, source: ActorId, amount: f32) {
        let ignores_targets = self.blackboard.post.is_leashed
            && matches!(self.state(), StateId::Returning | StateId::Stagger | StateId::Follow);
        if self.state() != StateId::Dead && !ignores_targets {
            self.blackboard.sight.resent(source, amount);
        }
    }

    /// For an actor whose body has started a new life, without having been seen to go.
    pub fn forget(&mut self, id: ActorId) {
        self.blackboard.sight.forget_actor(id);
        if self.blackboard.fright() == Some(id) {
            self.blackboard.calm_down();
        }
        if self.blackboard.ordered_target() == Some(id) {
            self.blackboard.finish_order(false);
        }
    }

    /// `push` is how far it is moved, and which way.
    pub fn stagger(&mut self, push: Vec2, time: f32, reason: &'static str) {
        if self.scripts.is_interruptible(self.state()) {
            self.blackboard.shove = Shove::new(push, time);
            self.propose(Transition { to: StateId::Stagger, reason });
        }
    }

    /// Ends the wind-up, if there is one.
    pub fn land_hit(&mut self) {
        self.blackboard.swing.cue();
    }

    pub fn die(&mut self, reason: &'static str) {
        self.change(StateId::Dead, reason.into());
    }

    /// Giving the order that is being carried out changes nothing.
    pub fn give_order(&mut self, order: Order) -> Result<(), Refusal> {
        match self.state() {
            StateId::Dead => return Err(Refusal::IsDead),
            StateId::Stagger => {}
            _ if self.is_scripted() => {}
            _ => self.change(StateId::Ordered, "was given an order".into()),
        }
        self.blackboard.start_order(order);
        Ok(())
    }

    pub fn cancel_order(&mut self) {
        self.blackboard.finish_order(false);
    }

    /// A change that the game asks for. The host is not consulted about it.
    pub fn request(
        &mut self,
        state: StateId,
        reason: Cow<'static, str>,
        config: &Config,
        can_flee: bool,
    ) -> Result<(), Refusal> {
        use StateId::*;
        match state {
            _ if state == self.state() => return Ok(()),
            _ if self.state() == Dead => return Err(Refusal::IsDead),
            _ if config.role == Role::Prey && !state.suits_prey() => return Err(Refusal::OnlyFlees),
            Pursuit | Attack | Cover if self.blackboard.sight.focus().is_none() => {
                self.blackboard.sight.provoke(self.blackboard.sight.named().ok_or(Refusal::NoTarget)?)
            }
            Patrol if self.blackboard.post.route().is_empty() && !self.scripts.replaces(state) => {
                return Err(Refusal::NoPatrolRoute);
            }
            Flee if !can_flee && !self.scripts.replaces(state) => return Err(Refusal::CannotFlee),
            Ordered => return Err(Refusal::NoOrder),
            Investigate => {
                self.blackboard.lead = self
                    .blackboard
                    .sight
                    .focus()
                    .map(|focus| Lead::trail(focus.memory.last_seen, focus.memory.velocity));
                self.blackboard.drop_target();
            }
            Stagger => self.blackboard.shove = Shove::new(Vec2::ZERO, config.nerve.stagger_time),
            Idle | Wander | Patrol => self.blackboard.drop_target(),
            _ => {}
        }
        self.blackboard.post.is_leashed = false;
        self.change(state, reason);
        Ok(())
    }

    /// Takes on what another brain has decided, for a host that only shows it. Such a brain is
    /// never updated, but for [`Self::decay`].
    pub fn mirror(
        &mut self,
        state: StateId,
        reason: Cow<'static, str>,
        target: Option<ActorId>,
        (is_swinging, attack): (bool, u8),
    ) {
        self.blackboard.announce_target(target);
        self.change(state, reason);
        (self.blackboard.announced_target, self.blackboard.arsenal.last_drawn) = (target, attack);
        self.blackboard.swing = if is_swinging { Swing::FollowingThrough(0.0) } else { Swing::Waiting };
    }

    /// Withdraws the event for a death that happened before anyone was listening.
    pub fn hush_death(&mut self) {
        self.blackboard.events.retain(|event| *event != Event::Died);
    }

    pub fn decay(&mut self, life: &Life, delta: f32) {
        if let ActiveState::Dead(corpse) = &mut self.state {
            corpse.decay(&mut self.blackboard, life, delta);
        }
    }
}
