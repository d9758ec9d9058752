//! The state machine, and its part in a tick.

use crate::behavior::blackboard::Blackboard;
use crate::behavior::context::{Services, TickContext};
use crate::behavior::events::Event;
use crate::behavior::fighting::{doors, sidestep, vantage};
use crate::behavior::reflexes::{Hunter, sense_as_prey};
use crate::behavior::scripts::Scripts;
use crate::behavior::state::Decision;
use crate::behavior::states::ActiveState;
use crate::behavior::tactical::{self, evasion, teamwork};
use crate::behavior::transitions::{StateId, Transition, Trigger};
use crate::behavior::{orders, transitions};
use crate::combat::AttackTokens;
use crate::config::{Config, Role};
use crate::ids::ActorId;
use crate::locomotion::{Go, Intent};
use crate::math::Carried;
use crate::perception::{Rays, Sounds};
use crate::random::Random;
use crate::tactics::Board;
use std::borrow::Cow;

/// A new state acts in the tick that it starts in, so the body never misses a step. This many may.
const MOST_STATES_IN_A_TICK: usize = 3;

/// What every tick reads comes first, since a horde is limited by the memory that it touches.
#[repr(C)]
pub struct Brain {
    pub(super) state: ActiveState,
    pub(crate) intent: Intent,
    /// Its state waits to be served.
    is_asking: bool,
    pub(super) blackboard: Blackboard,
    pub(super) previous: StateId,
    pub(super) reason: Cow<'static, str>,
    pub(super) scripts: Scripts,
}

impl Default for Brain {
    fn default() -> Self {
        Self {
            state: ActiveState::enter(StateId::Idle, &Scripts::default()),
            intent: Intent::REST,
            is_asking: false,
            blackboard: Blackboard::default(),
            previous: StateId::Idle,
            reason: "started".into(),
            scripts: Scripts::default(),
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

    /// Runs its timers. Returns whether [`Self::sense`] needs rays in this tick.
    #[inline]
    pub(crate) fn begin_tick(&mut self, context: &TickContext) -> bool {
        self.blackboard.begin_tick(context.body, context.delta);
        if (self.blackboard.tactical.is_some() || context.config.needs_tactics())
            && self.state.id() != StateId::Dead
        {
            tactical::begin_tick(self.state.id(), &mut self.blackboard, context);
        }
        let hunter = Hunter { state: self.state.id(), scripts: &self.scripts, context };
        context.config.role == Role::Hunter
            && hunter.state != StateId::Dead
            && hunter.needs_rays(&mut self.blackboard)
    }

    #[inline]
    pub(crate) fn sense(&mut self, context: &TickContext, rays: Option<&mut (dyn Rays + '_)>) {
        let state = self.state.id();
        let trigger = match context.config.role {
            _ if state == StateId::Dead => None,
            Role::Hunter => {
                Hunter { state, scripts: &self.scripts, context }.sense(&mut self.blackboard, rays)
            }
            Role::Prey => Some(sense_as_prey(state, &mut self.blackboard, context)),
        };
        if let Some(trigger) = trigger {
            self.react(trigger, context.config);
        }
        if self.blackboard.tactical.is_some()
            && let Some(trigger) = tactical::trigger(self.state.id(), &mut self.blackboard, context)
        {
            self.react(trigger, context.config);
        }
    }

    /// Sets its intent or, if that takes `services` and there are none, leaves it to [`Self::serve`].
    #[inline]
    pub(crate) fn decide(&mut self, context: &TickContext, mut services: Option<&mut Services>) {
        for _ in 0..MOST_STATES_IN_A_TICK {
            let (state, blackboard) = (self.state.get(), &mut self.blackboard);
            let mut decision = if std::mem::take(&mut self.is_asking) {
                Decision::Ask
            } else {
                state.update(blackboard, context)
            };
            if let (Decision::Ask, Some(services)) = (&decision, &mut services) {
                decision = state.serve(blackboard, context, services);
            }
            match decision {
                Decision::Act(intent) => self.intent = intent,
                Decision::Ask => self.is_asking = true,
                Decision::Leave(trigger) if self.react(trigger, context.config) => continue,
                Decision::Leave(_) if matches!(self.state, ActiveState::Scripted(_)) => {
                    self.intent = orders::carry_out(&mut self.blackboard, context)
                }
                Decision::Leave(_) => self.intent = Intent::REST,
            }
            if !self.is_asking && (self.blackboard.tactical.is_some() || !context.board.dangers.0.is_empty())
            {
                self.intent = evasion::overrule(self.intent, &self.blackboard, context);
            }
            break;
        }
    }

    /// Whether [`Self::serve`] has anything to do.
    #[inline]
    pub(crate) fn has_requests(&self) -> bool {
        self.is_asking
            || self.blackboard.footwork.has_requests()
            || self.blackboard.tactical.as_deref().is_some_and(tactical::has_requests)
    }

    pub(crate) fn serve(&mut self, context: &TickContext, services: &mut Services) {
        if self.is_asking {
            self.decide(context, Some(services));
        }
        if self.blackboard.footwork.has_requests() {
            sidestep::serve(&mut self.blackboard, context, services.rays);
            vantage::serve(&mut self.blackboard, context, services);
        }
        if self.blackboard.tactical.is_some() {
            tactical::serve(&mut self.blackboard, context, services);
        }
    }

    pub(crate) fn attack_door(&mut self, door: ActorId, context: &TickContext) {
        doors::attack(door, &mut self.blackboard, context);
    }

    /// Moves every place that it remembers, since the ground there has moved.
    pub(crate) fn carry(&mut self, carried: Carried) {
        self.state.get().carry(carried);
        self.blackboard.carry(carried);
        if let Go::To(goal) = &mut self.intent.go {
            goal.at = carried(goal.at);
        }
    }

    #[inline]
    pub(crate) fn has_reports(&self) -> bool {
        self.blackboard.token.is_held()
            || self.blackboard.call.is_some()
            || self.blackboard.tactical.is_some()
    }

    /// Hands in what the others will know of in the next tick.
    pub(crate) fn report(&mut self, id: ActorId, delta: f32, tokens: &mut AttackTokens, sounds: &mut Sounds) {
        if let Some(request) = self.blackboard.token.end_tick(delta) {
            tokens.renew(id, request);
        }
        if let Some(call) = self.blackboard.call.take() {
            sounds.make(*call);
        }
    }

    pub(crate) fn report_to(&self, id: ActorId, board: &mut Board) {
        board
            .reports
            .extend(teamwork::report(id, &self.blackboard).filter(|_| self.state.id() != StateId::Dead));
    }

    /// Returns whether the state changed.
    #[inline]
    fn react(&mut self, trigger: Trigger, config: &Config) -> bool {
        let transition = transitions::next(self.state.id(), trigger, &self.blackboard.conditions(config));
        transition.is_some_and(|transition| self.propose(transition))
    }

    /// A change of its own accord. Returns whether it was made at once.
    pub(super) fn propose(&mut self, Transition { to, reason }: Transition) -> bool {
        let from = self.state.id();
        if self.scripts.consults_host && !matches!(to, StateId::Dead | StateId::Ordered) && to != from {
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
        if self.state.id() == from {
            self.change(to, reason.into());
        }
    }

    pub(super) fn change(&mut self, to: StateId, reason: Cow<'static, str>) {
        let from = self.state.id();
        if from == to || from == StateId::Dead {
            return;
        }
        self.state = ActiveState::enter(to, &self.scripts);
        (self.previous, self.reason, self.intent) = (from, reason.clone(), Intent::REST);
        if matches!(to, StateId::Dead | StateId::Returning | StateId::Follow) {
            self.blackboard.drop_target();
        }
        self.blackboard.leave(from, to);
        self.announce(Event::StateChanged { from, to, reason });
        if to == StateId::Dead {
            self.announce(Event::Died);
        }
    }
}
