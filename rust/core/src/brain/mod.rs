//! The state machine. Each state lives in its own file and owns its timers, which therefore end
//! with it.

mod attack;
mod corpse;
mod flight;
mod patrol;
mod pursuit;
mod roam;
mod state;

pub use patrol::PatrolPoint;
pub use state::StateId;

use crate::flee::Stop;
use crate::mesh::Spot;
use crate::motion::{Go, Intent, Trip};
use crate::random::Random;
use crate::rules::{AfterLosing, Role, Rules};
use crate::senses::{ActorId, Sight, Threats};
use crate::{Body, World};
use glam::Vec3;
use state::{Next, State};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    StateChanged {
        from: StateId,
        to: StateId,
    },
    TargetAcquired(ActorId),
    TargetLost,
    AttackStarted(ActorId),
    /// A blow landed by range. With a hitbox, the host finds the hits itself.
    Struck(ActorId),
    Stuck,
    Cornered,
    Died,
    /// The corpse has had its time, and the body should go.
    Removed,
}

/// Why a requested state was refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    IsDead,
    NoTarget,
    NoPatrolRoute,
    CannotFlee,
    OnlyFlees,
}

pub struct Facts<'a> {
    pub body: &'a Body,
    pub spot: Spot,
    pub rules: &'a Rules,
    pub flight: Option<&'a Rules>,
    pub trip: Trip,
}

/// What outlasts any one state.
struct Mind {
    random: Random,
    home: Option<Vec3>,
    sight: Sight,
    threats: Threats,
    route: patrol::Route,
    /// Goes on below zero, where it tells how long the agent has been ready.
    cooldown: f32,
    events: VecDeque<Event>,
}

pub struct Brain {
    state: State,
    previous: StateId,
    reason: &'static str,
    intent: Intent,
    target: Option<ActorId>,
    mind: Mind,
}

impl Default for Brain {
    fn default() -> Self {
        let (random, sight) = (Random::new(0), Sight::default());
        let (threats, route, events) =
            (Threats::default(), patrol::Route::default(), VecDeque::with_capacity(8));
        let mind = Mind { random, home: None, sight, threats, route, cooldown: f32::MIN, events };
        let state = State::enter(StateId::Idle);
        Self { state, previous: StateId::Idle, reason: "started", intent: Intent::REST, target: None, mind }
    }
}

impl Brain {
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.mind.random = Random::new(seed);
        self.mind.sight.set_phase(self.mind.random.unit());
    }

    pub fn state(&self) -> StateId {
        self.state.id()
    }

    pub fn previous_state(&self) -> StateId {
        self.previous
    }

    pub fn reason(&self) -> &'static str {
        self.reason
    }

    /// Whom it hunts or, for prey, the nearest one that it flees from.
    pub fn target(&self) -> Option<ActorId> {
        self.target
    }

    pub fn senses_target(&self) -> bool {
        self.mind.sight.focus().map_or(self.target.is_some(), |focus| focus.sensed)
    }

    pub fn destination(&self) -> Option<Vec3> {
        match (&self.state, self.intent.go) {
            (State::Flee(flight), _) => flight.destination(),
            (_, Go::To(goal)) => Some(goal.at),
            _ => None,
        }
    }

    /// The flight that it has planned, if it is fleeing by a plan.
    pub fn planned_flight(&self) -> &[Stop] {
        match &self.state {
            State::Flee(flight) => flight.stops(),
            _ => &[],
        }
    }

    /// Whether the hitbox should be live.
    pub fn is_striking(&self) -> bool {
        matches!(&self.state, State::Attack(attack) if attack.is_live())
    }

    pub fn is_swinging(&self) -> bool {
        matches!(&self.state, State::Attack(attack) if attack.is_swinging())
    }

    /// From 0 to 1 while the corpse sinks or fades.
    pub fn removal_progress(&self) -> f32 {
        match &self.state {
            State::Dead(corpse) => corpse.removal_progress(),
            _ => 0.0,
        }
    }

    pub fn random(&mut self) -> &mut Random {
        &mut self.mind.random
    }

    pub fn name_target(&mut self, target: Option<ActorId>) {
        self.mind.sight.name(target);
    }

    pub fn name_threat(&mut self, threat: Option<ActorId>) {
        self.mind.threats.named = threat;
    }

    pub fn set_patrol_route(&mut self, points: impl IntoIterator<Item = PatrolPoint>) {
        self.mind.route.set_points(points);
    }

    pub fn has_patrol_route(&self) -> bool {
        !self.mind.route.is_empty()
    }

    pub fn announce(&mut self, event: Event) {
        self.mind.events.push_back(event);
    }

    pub fn has_events(&self) -> bool {
        !self.mind.events.is_empty()
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.mind.events.pop_front()
    }

    pub fn hurt_by(&mut self, attacker: ActorId, rules: &Rules) {
        match rules.role {
            _ if self.state() == StateId::Dead => {}
            Role::Hunter if rules.senses.retaliates => self.mind.sight.provoke(attacker),
            Role::Hunter => {}
            Role::Prey => self.mind.threats.frighten(attacker),
        }
    }

    pub fn die(&mut self, reason: &'static str) {
        self.change((StateId::Dead, reason));
    }

    /// A change that the game asks for.
    pub fn request(&mut self, state: StateId, role: Role, can_flee: bool) -> Result<(), Refusal> {
        use StateId::*;
        let sight = &mut self.mind.sight;
        match state {
            _ if state == self.state.id() => return Ok(()),
            _ if self.state.id() == Dead => return Err(Refusal::IsDead),
            Patrol | Pursuit | Attack if role == Role::Prey => return Err(Refusal::OnlyFlees),
            Patrol if self.mind.route.is_empty() => return Err(Refusal::NoPatrolRoute),
            Flee if !can_flee => return Err(Refusal::CannotFlee),
            Pursuit | Attack if sight.focus().is_none() => {
                sight.provoke(sight.named().ok_or(Refusal::NoTarget)?)
            }
            Idle | Wander | Patrol => self.drop_target(),
            _ => {}
        }
        self.change((state, "change_state was called"));
        Ok(())
    }

    fn drop_target(&mut self) {
        let was_hunting = self.mind.sight.focus().is_some();
        self.mind.sight.forget();
        if self.target.take().is_some() && was_hunting {
            self.announce(Event::TargetLost);
        }
    }

    fn change(&mut self, (to, reason): Next) {
        let from = self.state();
        if from == to || from == StateId::Dead {
            return;
        }
        std::mem::replace(&mut self.state, State::enter(to)).exit(&mut self.mind);
        (self.previous, self.reason, self.intent) = (from, reason, Intent::REST);
        if to == StateId::Dead {
            self.drop_target();
        }
        self.announce(Event::StateChanged { from, to });
        if to == StateId::Dead {
            self.announce(Event::Died);
        }
    }

    pub fn update(&mut self, facts: &Facts, world: &mut World) -> &Intent {
        self.mind.home.get_or_insert(facts.body.feet());
        self.mind.cooldown -= world.delta;
        let sensed = match facts.rules.role {
            _ if self.state() == StateId::Dead => None,
            Role::Hunter => self.sense_targets(facts, world),
            Role::Prey => self.sense_threats(facts, world),
        };
        if let Some(next) = sensed {
            self.change(next);
        }
        // A new state acts in the tick that it starts in, so the body never misses a step.
        for _ in 0..3 {
            match self.state.update(&mut self.mind, facts, world) {
                Ok(intent) => {
                    self.intent = intent;
                    break;
                }
                Err(next) => self.change(next),
            }
        }
        &self.intent
    }

    fn sense_targets(&mut self, facts: &Facts, world: &mut World) -> Option<Next> {
        let reason = self.mind.sight.update(facts.body, facts.rules, self.is_swinging(), world);
        let target = self.mind.sight.focus().map(|focus| focus.id);
        if target != std::mem::replace(&mut self.target, target) {
            self.announce(target.map_or(Event::TargetLost, Event::TargetAcquired));
        }
        let hunting = matches!(self.state(), StateId::Pursuit | StateId::Attack);
        match target {
            _ if self.state() == StateId::Flee => None,
            Some(_) if !hunting => Some((StateId::Pursuit, reason.unwrap_or("still has a target"))),
            None if hunting => {
                let calm = match facts.rules.senses.after_losing {
                    AfterLosing::Idle => StateId::Idle,
                    AfterLosing::Wander => StateId::Wander,
                };
                Some((calm, reason.unwrap_or("has no target")))
            }
            _ => None,
        }
    }

    fn sense_threats(&mut self, facts: &Facts, world: &World) -> Option<Next> {
        let threats = &mut self.mind.threats;
        threats.update(facts.body, facts.rules, world.delta, world.cast);
        let next = flight::alarm(threats, facts, world.cast);
        let fleeing = next.is_some() || self.state.id() == StateId::Flee;
        self.target = threats.nearest(facts.body, world.cast).filter(|_| fleeing).map(|threat| threat.0);
        next
    }
}
