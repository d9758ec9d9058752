//! The state machine, and its part in a tick.

use crate::base::ids::ActorId;
use crate::base::math::Carried;
use crate::base::random::Random;
use crate::brain::blackboard::{Blackboard, History, Hold, Occurrence};
use crate::brain::context::TickContext;
use crate::brain::events::{Cause, Event};
use crate::brain::fighting::{contact, doors, on_death, opening, planning, sidestep, vantage, withdrawal};
use crate::brain::map::Services;
use crate::brain::reflexes::{Hunter, sense_as_prey};
use crate::brain::scripts::Scripts;
use crate::brain::state::Decision;
use crate::brain::states::ActiveState;
use crate::brain::tactical::{evasion, teamwork};
use crate::brain::{orders, tactical, visits};
use crate::config::{Config, EventName, Role, StateId};
use crate::locomotion::{Go, Intent};
use crate::rules::attack::{AttackTokens, Swing};
use crate::rules::damage::Shove;
use crate::rules::doors::DoorAhead;
use crate::rules::transitions;
use crate::rules::transitions::{Transition, Trigger};
use crate::tactics::Board;
use crate::world::rays::Rays;
use crate::world::sounds::Sounds;
use std::borrow::Cow;
use std::collections::VecDeque;

/// A new state acts in the tick that it starts in, so the body never misses a step. This many may.
const MOST_STATES_IN_A_TICK: usize = 3;

/// What every tick reads comes first, since a crowd is limited by the memory that it touches.
#[repr(C)]
pub struct Brain {
    pub(super) state: ActiveState,
    pub(crate) intent: Intent,
    /// Its state waits to be served.
    pub(super) is_asking: bool,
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
    pub(crate) fn new(seed: u64, history_depth: usize) -> Self {
        let mut brain = Self::default();
        brain.blackboard.history = History::with_depth(history_depth);
        brain.reseed(seed);
        brain
    }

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

    /// Lends it a queue while it works, so that each of a horde needs none of its own.
    #[inline]
    pub(crate) fn swap_events(&mut self, queue: &mut VecDeque<Event>) {
        std::mem::swap(&mut self.blackboard.events, queue);
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.blackboard.events.pop_front()
    }

    /// For time that has passed before something that must not lose any of its own, such as a stagger.
    pub(crate) fn cool(&mut self, elapsed: f32) {
        self.blackboard.cool(elapsed);
    }

    /// Runs its timers. Returns whether [`Self::sense`] needs rays in this tick.
    #[inline]
    pub(crate) fn begin_tick(&mut self, context: &TickContext) -> bool {
        self.blackboard.begin_tick(context.body, context.delta);
        let (state, blackboard) = (self.state.id(), &mut self.blackboard);
        let sleeps_on_spot = blackboard
            .activity
            .as_mut()
            .is_some_and(|own| visits::begin_tick(own, state == StateId::Dead, context));
        blackboard.is_asleep =
            sleeps_on_spot || matches!(self.state, ActiveState::Scripted(_)) && self.scripts.is_asleep(state);
        blackboard.has_rows = !context.config.behaviour.rows.is_empty();
        let looks_for_friends = (self.blackboard.tactical.is_some() || context.config.needs_tactics())
            && self.state.id() != StateId::Dead
            && tactical::begin_tick(self.state.id(), &mut self.blackboard, context);
        let hunter = Hunter { state: self.state.id(), scripts: &self.scripts, context };
        context.config.role == Role::Hunter
            && hunter.state != StateId::Dead
            && (hunter.needs_rays(&mut self.blackboard) || looks_for_friends)
    }

    #[inline]
    pub(crate) fn sense(&mut self, context: &TickContext, mut rays: Option<&mut (dyn Rays + '_)>) {
        if let Some(rays) = rays.as_deref_mut().filter(|_| self.blackboard.tactical.is_some()) {
            tactical::look(&mut self.blackboard, context, rays);
        }
        let (state, had_target) = (self.state.id(), self.blackboard.target_id.is_some());
        let trigger = match context.config.role {
            _ if state == StateId::Dead => None,
            Role::Hunter => {
                Hunter { state, scripts: &self.scripts, context }.sense(&mut self.blackboard, rays)
            }
            Role::Prey => Some(sense_as_prey(state, &mut self.blackboard, context)),
        };
        if self.blackboard.has_rows && had_target != self.blackboard.target_id.is_some() {
            self.blackboard.send(
                if had_target { EventName::TargetLost } else { EventName::TargetFound },
                context.config,
            );
        }
        let has_own_behaviour = self.blackboard.has_rows
            || self.blackboard.hold != Hold::None
            || self.blackboard.own_behaviour.is_some();
        if !(has_own_behaviour && self.follow_rows(context))
            && let Some(trigger) = trigger
        {
            self.react(trigger, context.config);
        }
        if self.blackboard.tactical.is_some()
            && let Some(trigger) = tactical::trigger(self.state.id(), &mut self.blackboard, context)
        {
            self.react(trigger, context.config);
        }
        if self.blackboard.condition.is_some() {
            self.obey_modifiers(context.config);
        }
        if context.config.combat.stomp_damage > 0.0 && self.state.id() != StateId::Dead {
            contact::watch_for_stomps(&mut self.blackboard, context);
        }
        if context.config.combat.contact.damage > 0.0
            && !matches!(self.state.id(), StateId::Stagger | StateId::Dead)
        {
            contact::update(&mut self.blackboard, context);
        }
    }

    /// A stun or a fright takes it out of any state that a hit could.
    pub(super) fn obey_modifiers(&mut self, config: &Config) {
        let (modifiers, state) = (self.blackboard.modifiers(), self.state.id());
        if !(modifiers.is_stunned || modifiers.is_frightened)
            || state == StateId::Stagger
            || !self.scripts.is_interruptible(state)
        {
            return;
        }
        if modifiers.is_stunned && config.role == Role::Hunter {
            self.blackboard.shove = Shove::default();
            self.propose(Transition { to: StateId::Stagger, reason: "is stunned" });
        } else if modifiers.is_frightened {
            self.propose(Transition { to: StateId::Flee, reason: "is frightened by an effect" });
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
            if !self.is_asking && self.blackboard.condition.is_some() && !self.intent.gait.is_headlong() {
                let modifiers = self.blackboard.modifiers();
                self.intent.speed *= modifiers.speed_scale;
                if modifiers.is_stunned {
                    self.intent = Intent { takes_room: self.intent.takes_room, ..Intent::REST };
                }
            }
            break;
        }
        if self.blackboard.swing == Swing::Spent {
            self.change(StateId::Dead, "destroyed itself".into());
            // That was its attack on death.
            self.blackboard.swing = Swing::Waiting;
        }
        self.place_history(context.body);
    }

    /// Whether [`Self::serve`] has anything to do.
    #[inline]
    pub(crate) fn has_requests(&self) -> bool {
        self.is_asking
            || self.blackboard.footwork.has_requests()
            || self.blackboard.activity.as_ref().is_some_and(|own| own.has_requests())
            || self.blackboard.commitment.as_ref().is_some_and(|own| own.awaits_rays)
            || self.blackboard.tactical.as_deref().is_some_and(tactical::has_requests)
    }

    pub(crate) fn serve(&mut self, context: &TickContext, services: &mut Services) {
        if self.is_asking {
            self.decide(context, Some(services));
        }
        visits::serve(&mut self.blackboard, context, services);
        if self.blackboard.commitment.is_some() {
            let target = self.blackboard.sight.target().map(|target| target.id);
            let target = target.or_else(|| on_death::victim(&self.blackboard, context));
            planning::serve(target, &mut self.blackboard, context, services);
        }
        if self.blackboard.footwork.has_requests() {
            sidestep::serve(&mut self.blackboard, context, services.rays);
            vantage::serve(&mut self.blackboard, context, services);
            opening::serve(&mut self.blackboard, context, services);
            withdrawal::serve(&mut self.blackboard, context, services);
        }
        if self.blackboard.tactical.is_some() {
            tactical::serve(&mut self.blackboard, context, services);
        }
    }

    /// For the shut door that its body is waiting at, if any.
    #[inline]
    pub(crate) fn deal_with_door(&mut self, door: Option<&DoorAhead>, context: &TickContext) {
        if door.is_some() || self.blackboard.footwork.waits_at_door() {
            doors::wait(door, &mut self.blackboard, context);
        }
    }

    /// Moves every place that it remembers, since the ground there has moved.
    pub(crate) fn carry(&mut self, carried: Carried) {
        self.state.get().carry(carried);
        self.blackboard.carry(carried);
        if let Go::To(goal) = &mut self.intent.go {
            goal.at = carried(goal.at);
        }
    }

    /// It has dropped by so many metres, and is still falling.
    #[inline]
    pub(crate) fn suffer_fall(&mut self, distance: f32, config: &Config) {
        if distance > config.life.fatal_fall_height && config.life.fatal_fall_height > 0.0 {
            self.die("fell past fatal_fall_height");
        }
    }

    #[inline]
    pub(crate) fn may_be_stomped(&self) -> bool {
        self.blackboard.condition.as_ref().is_some_and(|own| own.has_foe_near)
            && self.state() != StateId::Dead
    }

    #[inline]
    pub(crate) fn has_reports(&self) -> bool {
        self.blackboard.token.is_held() || self.blackboard.call.is_some() || self.blackboard.has_fallen
    }

    #[inline]
    pub(crate) fn is_tactical(&self) -> bool {
        self.blackboard.tactical.is_some()
    }

    /// Hands in what the others will know of in the next tick. It has thought for `delta` seconds, and will not think
    /// again for up to `silence`.
    pub(crate) fn report(
        &mut self,
        id: ActorId,
        [delta, silence]: [f32; 2],
        tokens: &mut AttackTokens,
        sounds: &mut Sounds,
    ) {
        if self.blackboard.token.is_held() {
            let token = &mut self.blackboard.token;
            token.ticket = tokens.renew(id, token.end_tick(delta), silence);
        }
        if let Some(call) = self.blackboard.call.take() {
            sounds.make(*call);
        }
    }

    /// Once after its death, or after a load: the seconds since it died.
    pub(crate) fn report_death(&mut self) -> Option<f32> {
        let ActiveState::Dead(corpse) = &self.state else { return None };
        std::mem::take(&mut self.blackboard.has_fallen).then(|| corpse.age())
    }

    pub(crate) fn report_to(&self, id: ActorId, board: &mut Board) {
        board
            .reports
            .extend(teamwork::report(id, &self.blackboard).filter(|_| self.state.id() != StateId::Dead));
    }

    /// Returns whether the state changed.
    #[inline]
    pub(super) fn react(&mut self, trigger: Trigger, config: &Config) -> bool {
        let transition = transitions::next(self.state.id(), trigger, &self.blackboard.conditions(config));
        let Some(transition) = transition else { return false };
        match self.blackboard.hold {
            Hold::None => self.propose(transition),
            Hold::Fight if transition.to.is_fighting() => self.propose(transition),
            _ => {
                if matches!(trigger, Trigger::Finished(_)) && !self.is_scripted() {
                    self.state = ActiveState::enter(self.state.id(), &self.scripts);
                }
                false
            }
        }
    }

    pub(super) fn restart_state(&mut self) {
        (self.state, self.is_asking) = (ActiveState::enter(self.state.id(), &self.scripts), false);
        self.blackboard.start_state();
        self.blackboard.finish_order(false);
        self.announce(Event::Restarted);
    }

    /// A change of its own accord. Returns whether it was made at once.
    pub(super) fn propose(&mut self, Transition { to, reason }: Transition) -> bool {
        let from = self.state.id();
        if self.scripts.consults_host && !matches!(to, StateId::Dead | StateId::Ordered) && to != from {
            self.announce(Event::Proposed { from, to, cause: Cause::BuiltIn(reason) });
            // These two are over whatever the answer, so they need a second way out.
            if matches!(from, StateId::Stagger | StateId::Ordered)
                && !matches!(to, StateId::Idle | StateId::Stagger)
            {
                self.announce(Event::Proposed { from, to: StateId::Idle, cause: Cause::BuiltIn(reason) });
            }
            return false;
        }
        self.change(to, reason.into());
        true
    }

    /// Makes a change that was proposed.
    pub fn approve(&mut self, from: StateId, to: StateId, cause: Cause, config: &Config) {
        match cause {
            _ if self.state.id() != from => {}
            Cause::BuiltIn(reason) => self.change(to, reason.into()),
            Cause::Row(number) => config
                .behaviour
                .row(number)
                .into_iter()
                .for_each(|row| self.change_by_row(row, to, config, 0.0)),
        }
    }

    /// The one place where the state changes.
    pub(super) fn change(&mut self, to: StateId, reason: Cow<'static, str>) {
        let from = self.state.id();
        if from == to || from == StateId::Dead {
            return;
        }
        (self.state, self.is_asking) = (ActiveState::enter(to, &self.scripts), false);
        (self.previous, self.reason, self.intent) = (from, reason.clone(), Intent::REST);
        if matches!(to, StateId::Dead | StateId::Returning | StateId::Follow) {
            self.blackboard.drop_target();
        }
        self.blackboard.leave(from, to);
        self.blackboard.note(Occurrence::State { from, to, reason: reason.clone() });
        self.announce(Event::StateChanged { from, to, reason });
        if to == StateId::Dead {
            self.announce(Event::Died);
        }
    }
}
