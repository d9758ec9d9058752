//! What a host can tell a brain between ticks.

use super::attack::Swing;
use super::investigate::Lead;
use super::order::Order;
use super::patrol::PatrolPoint;
use super::returning::Home;
use super::stagger::Shove;
use super::state::{Scripted, State, StateId};
use super::{Brain, Event};
use crate::config::{Config, Life, Role};
use crate::ids::ActorId;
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
        self.blackboard.threats.named = threat;
    }

    pub fn set_patrol_route(&mut self, points: impl IntoIterator<Item = PatrolPoint>) {
        self.blackboard.route.set_points(points);
    }

    pub fn set_home(&mut self, at: Vec3) {
        (self.blackboard.home, self.blackboard.given_up_at) = (Some(Home { at, yaw: None }), None);
    }

    /// From 0 to 1.
    pub fn set_health(&mut self, share: f32) {
        self.blackboard.health = share;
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
    pub fn hurt(&mut self, damage: f32, attacker: Option<ActorId>, away: Vec2, config: &Config) {
        match (config.role, attacker) {
            _ if self.state() == StateId::Dead => return,
            (Role::Hunter, Some(attacker)) if config.senses.retaliates => self.add_threat(attacker, damage),
            (Role::Prey, Some(attacker)) => self.blackboard.threats.frighten(attacker),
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

    pub fn add_threat(&mut self, source: ActorId, amount: f32) {
        let minds_nobody =
            self.blackboard.is_leashed && matches!(self.state(), StateId::Returning | StateId::Stagger);
        if self.state() != StateId::Dead && !minds_nobody {
            self.blackboard.sight.resent(source, amount);
        }
    }

    /// For an actor whose body has started a new life, without having been seen to go.
    pub fn forget(&mut self, id: ActorId) {
        self.blackboard.sight.forget_actor(id);
        if self.blackboard.threats.attacker() == Some(id) {
            self.blackboard.threats.calm_down();
        }
        if self.blackboard.order.as_ref().is_some_and(|active| active.target() == Some(id)) {
            self.blackboard.finish_order(false);
        }
    }

    /// `push` is how far it is moved, and which way.
    pub fn stagger(&mut self, push: Vec2, time: f32, reason: &'static str) {
        if self.is_interruptible() {
            self.blackboard.shove = Shove::new(push, time);
            self.propose((StateId::Stagger, reason));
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
            Pursuit | Attack if self.blackboard.sight.focus().is_none() => {
                self.blackboard.sight.provoke(self.blackboard.sight.named().ok_or(Refusal::NoTarget)?)
            }
            Patrol if self.blackboard.route.is_empty() && !self.is_replaced(state) => {
                return Err(Refusal::NoPatrolRoute);
            }
            Flee if !can_flee && !self.is_replaced(state) => return Err(Refusal::CannotFlee),
            Ordered => return Err(Refusal::NoOrder),
            Investigate => {
                self.blackboard.lead = self
                    .blackboard
                    .sight
                    .focus()
                    .map(|focus| Lead::trail(focus.memory.last_seen, focus.memory.velocity));
                self.drop_target();
            }
            Stagger => self.blackboard.shove = Shove::new(Vec2::ZERO, config.nerve.stagger_time),
            Idle | Wander | Patrol => self.drop_target(),
            _ => {}
        }
        self.blackboard.is_leashed = false;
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
        (self.target, self.blackboard.arsenal.last_drawn) = (target, attack);
        self.blackboard.swing = if is_swinging { Swing::FollowingThrough(0.0) } else { Swing::Waiting };
    }

    /// Withdraws the news of a death that happened before anyone was listening.
    pub fn hush_death(&mut self) {
        self.blackboard.events.retain(|event| *event != Event::Died);
    }

    pub fn decay(&mut self, life: &Life, delta: f32) {
        if let State::Dead(corpse) = &mut self.state {
            corpse.update(&mut self.blackboard, life, delta);
        }
    }
}
