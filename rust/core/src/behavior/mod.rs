//! The state machine. Each state lives in its own file and owns its timers, which therefore end
//! with it.

mod arsenal;
mod attack;
mod attack_geometry;
mod blackboard;
mod corpse;
mod flight;
mod following;
mod footwork;
mod investigate;
mod order;
mod patrol;
mod pursuit;
mod questions;
mod reflexes;
mod requests;
mod returning;
mod ring;
mod roam;
mod saved;
mod stagger;
mod state;
mod vantage;
mod way;

pub use order::{Order, OrderStatus};
pub use patrol::PatrolPoint;
pub use requests::Refusal;
pub use saved::SavedBrain;
pub use state::{Scripted, StateId};

use crate::agent::World;
use crate::body::Body;
use crate::config::{Config, Role};
use crate::ids::ActorId;
use crate::locomotion::{Intent, Trip};
use crate::nav::mesh::NavPoint;
use crate::random::Random;
use blackboard::Blackboard;
use glam::Vec3;
use state::{Next, State};
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    StateChanged {
        from: StateId,
        to: StateId,
        reason: Cow<'static, str>,
    },
    /// A change that waits for [`Brain::approve`], since the host asked to be consulted.
    Proposed {
        from: StateId,
        to: StateId,
        reason: &'static str,
    },
    TargetAcquired(ActorId),
    TargetLost,
    /// Where, and who made it.
    Heard(Vec3, Option<ActorId>),
    /// The target, and the attack's place in the rules.
    AttackStarted(ActorId, u8),
    /// A blow landed by range. With a hitbox, the host finds the hits itself.
    Struck(ActorId, u8),
    /// The host should shoot now.
    Fired(ActorId, u8),
    /// An attack gave up waiting for its animation to call for the hit.
    MissedCue,
    /// Whether it succeeded.
    OrderFinished(bool),
    /// Where its feet take off, and where they should land.
    ReachedLink(Vec3, Vec3),
    Stuck,
    Cornered,
    /// It is home from the end of its leash, and its health should be restored.
    Recovered,
    Died,
    /// The corpse has had its time, and the body should go.
    Removed,
}

pub struct TickContext<'a> {
    pub body: &'a Body,
    pub spot: NavPoint,
    pub config: &'a Config,
    pub flight: Option<&'a Config>,
    pub trip: Trip,
}

/// What every tick reads comes first, since a horde is limited by the memory that it touches.
#[repr(C)]
pub struct Brain {
    state: State,
    intent: Intent,
    target: Option<ActorId>,
    blackboard: Blackboard,
    consults_host: bool,
    previous: StateId,
    reason: Cow<'static, str>,
    scripted: Vec<Scripted>,
}

impl Default for Brain {
    fn default() -> Self {
        Self {
            state: State::enter(StateId::Idle, &[]),
            previous: StateId::Idle,
            reason: "started".into(),
            intent: Intent::REST,
            target: None,
            blackboard: Blackboard::default(),
            scripted: Vec::new(),
            consults_host: false,
        }
    }
}

impl Brain {
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.blackboard.random = Random::new(seed);
        self.blackboard.sight.set_phase(self.blackboard.random.unit());
    }

    pub fn random(&mut self) -> &mut Random {
        &mut self.blackboard.random
    }

    pub fn announce(&mut self, event: Event) {
        self.blackboard.events.push_back(event);
    }

    pub fn has_events(&self) -> bool {
        !self.blackboard.events.is_empty()
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.blackboard.events.pop_front()
    }

    pub fn update(&mut self, context: &TickContext, world: &mut World) -> &Intent {
        self.blackboard.begin_tick(context.body, world.delta);
        let sensed = match context.config.role {
            _ if self.state() == StateId::Dead => None,
            Role::Hunter => self.sense_as_hunter(context, world),
            Role::Prey => self.sense_as_prey(context, world),
        };
        if let Some(next) = sensed {
            self.propose(next);
        }
        // A new state acts in the tick that it starts in, so the body never misses a step.
        for _ in 0..3 {
            match self.state.update(&mut self.blackboard, context, world) {
                Ok(intent) => self.intent = intent,
                Err(next) if self.propose(next) => continue,
                Err(_) if self.is_scripted() => {
                    self.intent = order::carry_out(&mut self.blackboard, context, world)
                }
                Err(_) => self.intent = Intent::REST,
            }
            break;
        }
        &self.intent
    }

    /// A change of its own accord. Returns whether it was made at once.
    fn propose(&mut self, (to, reason): Next) -> bool {
        let from = self.state();
        if self.consults_host && !matches!(to, StateId::Dead | StateId::Ordered) && to != from {
            self.announce(Event::Proposed { from, to, reason });
            // These two are over whatever the answer, so they need a second way out.
            if matches!(from, StateId::Stagger | StateId::Ordered)
                && !matches!(to, StateId::Idle | StateId::Stagger)
            {
                self.announce(Event::Proposed { from, to: StateId::Idle, reason });
            }
            return false;
        }
        self.change(to, reason.into());
        true
    }

    /// Makes a change that was proposed.
    pub fn approve(&mut self, from: StateId, to: StateId, reason: &'static str) {
        if self.state() == from {
            self.change(to, reason.into());
        }
    }

    fn change(&mut self, to: StateId, reason: Cow<'static, str>) {
        let from = self.state();
        if from == to || from == StateId::Dead {
            return;
        }
        self.state = State::enter(to, &self.scripted);
        (self.previous, self.reason, self.intent) = (from, reason.clone(), Intent::REST);
        if matches!(to, StateId::Dead | StateId::Returning) {
            self.drop_target();
        }
        self.blackboard.leave(from, to);
        self.announce(Event::StateChanged { from, to, reason });
        if to == StateId::Dead {
            self.announce(Event::Died);
        }
    }

    fn drop_target(&mut self) {
        let was_hunting = self.blackboard.sight.focus().is_some();
        self.blackboard.sight.forget();
        if self.target.take().is_some() && was_hunting {
            self.announce(Event::TargetLost);
        }
    }
}
