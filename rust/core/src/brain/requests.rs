//! What a host can tell a brain between ticks.

use super::attack::Swing;
use super::returning::Home;
use super::stagger::Shove;
use super::state::State;
use super::{Brain, Event, Order, PatrolPoint, Scripted, StateId};
use crate::rules::{Life, Role, Rules};
use crate::senses::ActorId;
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
        self.mind.sight.name(target);
    }

    pub fn name_threat(&mut self, threat: Option<ActorId>) {
        self.mind.threats.named = threat;
    }

    pub fn set_patrol_route(&mut self, points: impl IntoIterator<Item = PatrolPoint>) {
        self.mind.route.set_points(points);
    }

    pub fn set_home(&mut self, at: Vec3) {
        (self.mind.home, self.mind.given_up_at) = (Some(Home { at, yaw: None }), None);
    }

    /// From 0 to 1.
    pub fn set_health(&mut self, share: f32) {
        self.mind.health = share;
    }

    /// With `consult`, every change of its own accord but death becomes an [`Event::Proposed`].
    pub fn set_scripts(&mut self, scripted: impl IntoIterator<Item = Scripted>, consult: bool) {
        self.consults_host = consult;
        self.scripted.clear();
        self.scripted.extend(scripted);
        match self.state() {
            id @ StateId::Custom(_) if !self.is_replaced(id) => {
                self.change(StateId::Idle, "its state was removed".into())
            }
            StateId::Dead => {}
            id if self.is_replaced(id) != self.is_scripted() => self.state = State::enter(id, &self.scripted),
            _ => {}
        }
    }

    /// `away` is the unit direction in which the hit pushes it.
    pub fn hurt(&mut self, damage: f32, attacker: Option<ActorId>, away: Vec2, rules: &Rules) {
        match (rules.role, attacker) {
            _ if self.state() == StateId::Dead => return,
            (Role::Hunter, Some(attacker)) if rules.senses.retaliates => self.add_threat(attacker, damage),
            (Role::Prey, Some(attacker)) => self.mind.threats.frighten(attacker),
            _ => {}
        }
        let nerve = &rules.nerve;
        if nerve.stagger_threshold > 0.0 && damage >= nerve.stagger_threshold && self.mind.poise <= 0.0 {
            self.stagger(
                away * nerve.stagger_distance * nerve.knockback_scale,
                nerve.stagger_time,
                "took a heavy hit",
            );
        }
    }

    pub fn add_threat(&mut self, source: ActorId, amount: f32) {
        let minds_nobody =
            self.mind.is_leashed && matches!(self.state(), StateId::Returning | StateId::Stagger);
        if self.state() != StateId::Dead && !minds_nobody {
            self.mind.sight.resent(source, amount);
        }
    }

    /// For an actor whose body has started a new life, without having been seen to go.
    pub fn forget(&mut self, id: ActorId) {
        self.mind.sight.forget_actor(id);
        if self.mind.threats.attacker() == Some(id) {
            self.mind.threats.calm_down();
        }
        if self.mind.order.as_ref().is_some_and(|errand| errand.target() == Some(id)) {
            self.mind.finish_order(false);
        }
    }

    /// `push` is how far it is moved, and which way.
    pub fn stagger(&mut self, push: Vec2, time: f32, reason: &'static str) {
        if self.is_interruptible() {
            self.mind.shove = Shove::new(push, time);
            self.propose((StateId::Stagger, reason));
        }
    }

    /// Ends the wind-up, if there is one.
    pub fn land_hit(&mut self) {
        self.mind.swing.cue();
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
        self.mind.start_order(order);
        Ok(())
    }

    pub fn cancel_order(&mut self) {
        self.mind.finish_order(false);
    }

    /// A change that the game asks for. The host is not consulted about it.
    pub fn request(
        &mut self,
        state: StateId,
        reason: Cow<'static, str>,
        rules: &Rules,
        can_flee: bool,
    ) -> Result<(), Refusal> {
        use StateId::*;
        match state {
            _ if state == self.state() => return Ok(()),
            _ if self.state() == Dead => return Err(Refusal::IsDead),
            _ if rules.role == Role::Prey && !state.suits_prey() => return Err(Refusal::OnlyFlees),
            Pursuit | Attack if self.mind.sight.focus().is_none() => {
                self.mind.sight.provoke(self.mind.sight.named().ok_or(Refusal::NoTarget)?)
            }
            Patrol if self.mind.route.is_empty() && !self.is_replaced(state) => {
                return Err(Refusal::NoPatrolRoute);
            }
            Flee if !can_flee && !self.is_replaced(state) => return Err(Refusal::CannotFlee),
            Ordered => return Err(Refusal::NoOrder),
            Investigate => {
                self.mind.lead = self.mind.sight.focus().map(|focus| {
                    super::investigate::Lead::trail(focus.memory.last_seen, focus.memory.velocity)
                });
                self.drop_target();
            }
            Stagger => self.mind.shove = Shove::new(Vec2::ZERO, rules.nerve.stagger_time),
            Idle | Wander | Patrol => self.drop_target(),
            _ => {}
        }
        self.mind.is_leashed = false;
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
        if std::mem::replace(&mut self.target, target) != target {
            self.announce(target.map_or(Event::TargetLost, Event::TargetAcquired));
        }
        self.change(state, reason);
        (self.target, self.mind.arsenal.last_drawn) = (target, attack);
        self.mind.swing = if is_swinging { Swing::FollowingThrough(0.0) } else { Swing::Waiting };
    }

    /// Withdraws the news of a death that happened before anyone was listening.
    pub fn hush_death(&mut self) {
        self.mind.events.retain(|event| *event != Event::Died);
    }

    pub fn decay(&mut self, life: &Life, delta: f32) {
        if let State::Dead(corpse) = &mut self.state {
            corpse.update(&mut self.mind, life, delta);
        }
    }
}
