//! What a host can tell a brain between ticks.

use super::thinking::Brain;
use crate::brain::blackboard::{Lead, Order};
use crate::brain::events::Event;
use crate::brain::scripts::Scripted;
use crate::brain::states::ActiveState;
use crate::rules::attack::Swing;
use crate::rules::damage::Shove;
use crate::rules::leash::{Destination, Home, PatrolPoint};

use crate::base::ids::{ActorId, SquadId};
use crate::config::{Combat, Config, Life, Role, StateId};
use glam::{Vec2, Vec3};
use std::borrow::Cow;
use std::sync::Arc;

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
    pub fn assign_target(&mut self, target: Option<ActorId>) {
        self.blackboard.sight.assign(target);
    }

    pub fn assign_threat(&mut self, threat: Option<ActorId>) {
        if threat.is_some() || self.blackboard.threats.is_some() {
            self.blackboard.threats().assigned = threat;
        }
    }

    pub fn set_team(&mut self, squad: Option<SquadId>, leader: Option<ActorId>) {
        if squad.is_some() || leader.is_some() || self.blackboard.tactical.is_some() {
            let own = self.blackboard.tactical();
            own.leader_hits.take_if(|_| own.leader != leader);
            (own.squad, own.leader) = (squad, leader);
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

    /// For a host that only shows it.
    pub fn mirror_suspicion(&mut self, level: f32, suspect: Option<ActorId>) {
        self.blackboard.sight.mirror_suspicion(level, suspect);
    }

    pub fn set_patrol_route(&mut self, points: impl IntoIterator<Item = PatrolPoint>) {
        let mut points = points.into_iter().filter(|point| point.at.is_finite()).peekable();
        // An empty list would still be an allocation, twice a second for each enemy.
        self.share_patrol_route(&if points.peek().is_some() { points.collect() } else { Arc::default() });
    }

    /// Where it goes when it has no target, after any points of its route. Set it before those.
    #[inline]
    pub fn set_goal(&mut self, goal: Option<Destination>, config: &Config) {
        self.blackboard.post.set_goal(goal, config.roam.patrol_mode);
    }

    /// From the place that it walks to, to the end of its lane or its goal. `None` unless it is walking there.
    #[inline]
    pub(crate) fn length_ahead(&mut self) -> Option<f32> {
        let is_walking = self.blackboard.post.is_under_way() && self.state() == StateId::Patrol;
        is_walking.then(|| self.blackboard.post.route_mut().length_ahead())
    }

    pub(crate) fn note_distance_left(&mut self, distance: f32) {
        self.blackboard.post.route_mut().distance_left = Some(distance);
    }

    /// For one of many who walk the same route.
    #[inline]
    pub(crate) fn share_patrol_route(&mut self, points: &Arc<[PatrolPoint]>) {
        self.blackboard.post.set_route(points);
    }

    pub fn set_home(&mut self, at: Vec3) {
        self.blackboard.post.is_home_new = true;
        (self.blackboard.post.home, self.blackboard.post.given_up_at) = (Some(Home { at, yaw: None }), None);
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

    /// For one that takes the place of an enemy who was hunting this actor.
    pub fn take_over_target(&mut self, target: ActorId) {
        self.blackboard.sight.provoke(target);
    }

    /// In its next tick it knows where its target is, or the best one of its groups. Its leash goes with it.
    /// One who has a goal keeps to that.
    pub fn hunt(&mut self) {
        let post = &mut self.blackboard.post;
        if post.is_under_way() {
            return;
        }
        (post.home, post.is_leashed, post.given_up_at) = (None, false, None);
        self.blackboard.sight.hunt();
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

    /// For an order to move, whose place has moved.
    pub fn redirect_order(&mut self, place: Vec3) {
        if let Some(Order::Move { to, .. }) = self.blackboard.order.as_mut().map(|active| &mut active.order) {
            *to = place;
        }
    }

    /// For an order that has got far enough.
    pub fn complete_order(&mut self) {
        self.blackboard.finish_order(true);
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
        if state != self.state() {
            self.refusal(state, config, can_flee).map_or(Ok(()), Err)?;
            self.enter(state, reason, config);
        }
        Ok(())
    }

    pub(super) fn refusal(&self, state: StateId, config: &Config, can_flee: bool) -> Option<Refusal> {
        use StateId::*;
        let sight = &self.blackboard.sight;
        Some(match state {
            _ if self.state() == Dead => Refusal::IsDead,
            _ if config.role == Role::Prey && !state.suits_prey() => Refusal::OnlyFlees,
            Pursuit | Attack | Cover if sight.target().is_none() && sight.assigned_target().is_none() => {
                Refusal::NoTarget
            }
            Patrol if self.blackboard.post.route().is_empty() && !self.scripts.replaces(state) => {
                Refusal::NoPatrolRoute
            }
            Flee if !can_flee && !self.scripts.replaces(state) => Refusal::CannotFlee,
            Ordered => Refusal::NoOrder,
            _ => return None,
        })
    }

    /// For a state that it has no [`Self::refusal`] of, and that no built-in transition has prepared.
    pub(super) fn enter(&mut self, state: StateId, reason: Cow<'static, str>, config: &Config) {
        use StateId::*;
        let blackboard = &mut self.blackboard;
        match state {
            Pursuit | Attack | Cover if blackboard.sight.target().is_none() => {
                blackboard.sight.assigned_target().into_iter().for_each(|id| blackboard.sight.provoke(id))
            }
            Investigate => {
                let target = blackboard.sight.target();
                blackboard.lead =
                    target.map(|target| Lead::trail(target.memory.last_seen, target.memory.velocity));
                blackboard.drop_target();
            }
            Stagger => blackboard.shove = Shove::new(Vec2::ZERO, config.reaction.stagger_time),
            Idle | Wander | Patrol => blackboard.drop_target(),
            _ => {}
        }
        blackboard.post.is_leashed = false;
        self.change(state, reason);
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
        let is_broken_off =
            state != self.state() && matches!(state, StateId::Stagger | StateId::Flee | StateId::Dead);
        let commitment = self.blackboard.commitment.take();
        let telegraph = commitment.filter(|own| !is_broken_off || own.attack == Combat::ON_DEATH);
        self.change(state, reason);
        self.blackboard.commitment = telegraph;
        if self.blackboard.swing.is_under_way() && !is_swinging {
            self.announce(Event::AttackFinished);
        }
        (self.blackboard.target_id, self.blackboard.arsenal.last_drawn) = (target, attack);
        self.blackboard.swing = if is_swinging { Swing::FollowingThrough(0.0) } else { Swing::Waiting };
    }

    /// Withdraws the event for a death that happened before anyone was listening.
    pub fn hush_death(&mut self) {
        self.blackboard.events.retain(|event| *event != Event::Died);
    }

    /// All that time does to a brain that only mirrors another.
    pub fn decay(&mut self, life: &Life, delta: f32) {
        self.blackboard.clock += f64::from(delta);
        if let Some(own) = &mut self.blackboard.commitment {
            own.elapsed += delta;
            self.blackboard.commitment.take_if(|own| own.elapsed >= own.lifetime || own.lifetime.is_nan());
        } else if let ActiveState::Dead(corpse) = &mut self.state {
            self.blackboard.events.extend(corpse.decay(life, delta).then_some(Event::Removed));
        }
    }
}
