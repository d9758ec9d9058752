//! A game's own transitions, which come before the built-in ones.

use super::thinking::Brain;
use crate::brain::blackboard::{Hold, Lead, RowCooldown};
use crate::brain::context::TickContext;
use crate::brain::events::{Cause, Event};
use crate::brain::fact_sheet::FactSheet;
use crate::config::{Config, EventName, StateId, TransitionRow};
use crate::rules::transitions::{self, Trigger};

/// So many rows in a row, each within this many seconds or this many thoughts of the last, are a loop.
const LOOP_LENGTH: u8 = 8;
const LOOP_TIME: f32 = 0.25;
const LOOP_THOUGHTS: f32 = 2.5;
/// A row that has looped gets this cooldown, in seconds.
const THROTTLE_TIME: f32 = 1.0;

/// How a row holds the state that it leads to, for as long as it fits there.
fn hold_of(row: &TransitionRow) -> Hold {
    match () {
        _ if row.event.is_some() || row.cooldown > 0.0 => Hold::None,
        _ if row.from.is_empty() && row.to.is_fighting() => Hold::Fight,
        _ => Hold::State,
    }
}

impl Brain {
    /// Takes the first row that fits. Returns whether that has changed the state, or asked to.
    #[inline]
    pub(super) fn follow_rows(&mut self, context: &TickContext) -> bool {
        let (state, plain) = (self.state(), self.scripts.plain_id(self.state()));
        self.blackboard.hold = Hold::None;
        // Otherwise a row would end each stun at once.
        let is_overcome =
            state == StateId::Stagger || state == StateId::Flee && self.modifiers().is_frightened;
        for row in context.config.behaviour.rows.iter().filter(|_| state != StateId::Dead) {
            let applies = if row.from.is_empty() {
                !is_overcome && self.blackboard.hold == Hold::None
            } else {
                row.from.contains(&plain)
            };
            if applies && self.is_due(row, context) && self.take(row, context) {
                return true;
            }
        }
        let Some(own) = self.blackboard.own_behaviour.as_mut().filter(|_| !is_overcome) else { return false };
        own.events.clear();
        own.are_steps_over && self.leave_steps(context.config)
    }

    #[inline]
    fn is_due(&mut self, row: &TransitionRow, context: &TickContext) -> bool {
        let own = &self.blackboard.own_behaviour;
        row.event.is_none_or(|event| own.as_ref().is_some_and(|own| own.events.contains(&event)))
            && !(row.counts_allies && context.scenery.census.serial().is_none())
            && row
                .condition
                .as_ref()
                .is_none_or(|it| it.holds(&mut FactSheet::of(&mut self.blackboard, context)))
    }

    /// False if it is there already, cannot go there, or has done so too lately.
    fn take(&mut self, row: &TransitionRow, context: &TickContext) -> bool {
        let (state, config) = (self.state(), context.config);
        let Some(to) = self.scripts.find(row.to) else { return false };
        let keeps_fighting = row.from.is_empty() && to.is_fighting() && state.is_fighting();
        if keeps_fighting || to == state && (row.event.is_none() || row.from.is_empty()) {
            let lacks_foe = state.is_fighting() && self.blackboard.sight.target().is_none();
            if hold_of(row) != Hold::None && !lacks_foe {
                self.blackboard.hold = hold_of(row);
            }
            return false;
        }
        let cooldown = self.blackboard.own_behaviour.as_ref().and_then(|own| own.cooldown_of(row.number));
        if cooldown.is_some_and(|it| it.ends_at > self.blackboard.clock)
            || self.refusal(to, config, true).is_some()
        {
            return false;
        }
        if to == state {
            self.spend(row, 0.0);
            self.restart_state();
        } else if self.scripts.consults_host && to != StateId::Dead {
            self.announce(Event::Proposed { from: state, to, cause: Cause::Row(row.number) });
            self.blackboard
                .own_behaviour
                .iter_mut()
                .for_each(|own| own.events.retain(|event| Some(*event) != row.event));
            // If the host forbids it, the built-in ones have their say.
            return false;
        } else {
            self.change_by_row(row, to, config, context.delta);
        }
        true
    }

    /// `delta` is the time since it last thought.
    pub(super) fn change_by_row(&mut self, row: &TransitionRow, to: StateId, config: &Config, delta: f32) {
        let lead = self.blackboard.lead.or_else(|| self.blackboard.clues.as_ref()?.last.map(Lead::urgent));
        self.spend(row, delta);
        self.enter(to, row.reason.clone().into(), config);
        if to == StateId::Investigate {
            self.blackboard.lead = self.blackboard.lead.or(lead);
        }
        if row.from.is_empty() {
            self.blackboard.hold = hold_of(row);
        }
    }

    /// Uses up its event and starts its cooldown, and watches for a loop.
    fn spend(&mut self, row: &TransitionRow, delta: f32) {
        let (now, own) = (self.blackboard.clock, self.blackboard.own_behaviour());
        own.events.retain(|event| Some(*event) != row.event);
        let was_throttled = own.cooldown_of(row.number).is_some_and(|it| it.is_throttled);
        let mut looped_with = None;
        if matches!(row.event, None | Some(EventName::Finished | EventName::Failed)) && row.cooldown == 0.0 {
            let last = own.streak.filter(|last| now - last.1 <= LOOP_TIME.max(delta * LOOP_THOUGHTS).into());
            own.streak = Some((row.number, now, last.map_or(1, |last| last.2.saturating_add(1))));
            looped_with = last.filter(|last| last.2 >= LOOP_LENGTH && !was_throttled).map(|last| last.0);
        }
        let is_throttled = was_throttled || looped_with.is_some();
        let wait = if is_throttled { THROTTLE_TIME } else { row.cooldown };
        if wait > 0.0 {
            own.cooldowns.retain(|cooldown| cooldown.row != row.number);
            own.cooldowns.push(RowCooldown { row: row.number, ends_at: now + f64::from(wait), is_throttled });
        }
        looped_with.into_iter().for_each(|other| self.announce(Event::Looped(row.number, other)));
    }

    /// For steps that are over, and that no row has an answer to. Returns whether the state has changed.
    #[cold]
    fn leave_steps(&mut self, config: &Config) -> bool {
        let has_failed = self.blackboard.own_behaviour().has_step_failed;
        let trigger =
            Trigger::Finished(if has_failed { "one of its steps has failed" } else { "its steps are over" });
        let way_out = transitions::next(self.state(), trigger, &self.blackboard.conditions(config));
        if way_out.is_none() || self.blackboard.hold != Hold::None {
            self.restart_state();
            return false;
        }
        self.react(trigger, config)
    }

    /// For a state that the host carries out by steps.
    pub fn end_steps(&mut self, succeeded: bool) {
        let own = self.blackboard.own_behaviour();
        (own.are_steps_over, own.has_step_failed) = (true, !succeeded);
        own.events.push(if succeeded { EventName::Finished } else { EventName::Failed });
    }
}
