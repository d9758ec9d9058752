//! Standing, facing and swinging.

use super::state::Decision;
use super::{Event, Facts, Mind, StateId};
use crate::World;
use crate::math::{flat, forward_of};
use crate::motion::Intent;
use crate::senses::{Actor, ActorId, Focus};

/// A swing starts once the target is within about 30 degrees of straight ahead.
const FACING_COSINE: f32 = 0.86;
/// How far a blow reaches above the head and below the feet.
const VERTICAL_REACH: f32 = 0.3;
/// An area reports what it touches a tick late, so a blow lasts at least this many.
const LEAST_LIVE_TICKS: f32 = 3.5;

pub(super) fn target<'a>(mind: &Mind, world: &World<'a>) -> Option<(Focus, &'a Actor)> {
    let focus = *mind.sight.focus()?;
    Some((focus, world.cast.living(focus.id)?))
}

pub(super) fn in_reach(focus: &Focus, actor: &Actor, facts: &Facts) -> bool {
    let rise = actor.feet().y - facts.body.feet().y;
    focus.line_is_clear
        && actor.origin.distance(facts.body.origin) <= facts.rules.attack.range
        && (-actor.shape.height - VERTICAL_REACH..=facts.body.shape.height + VERTICAL_REACH).contains(&rise)
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Arriving,
    Waiting,
    WindingUp(ActorId, f32),
    Live(f32),
}

#[derive(Default)]
pub(super) struct Attack {
    phase: Phase,
}

impl Attack {
    pub fn is_live(&self) -> bool {
        matches!(self.phase, Phase::Live(_))
    }

    pub fn is_swinging(&self) -> bool {
        matches!(self.phase, Phase::WindingUp(..) | Phase::Live(_))
    }

    pub fn update(&mut self, mind: &mut Mind, facts: &Facts, world: &mut World) -> Decision {
        let rules = &facts.rules.attack;
        let Some((focus, actor)) = target(mind, world) else { return Ok(Intent::REST) };
        // Timers end within half a tick of zero, so that rounding never costs a whole one.
        let due = world.delta * 0.5;
        match &mut self.phase {
            Phase::Arriving => {
                if rules.starts_on_cooldown && mind.cooldown <= -rules.cooldown {
                    mind.cooldown = rules.cooldown;
                }
                self.phase = Phase::Waiting;
            }
            Phase::WindingUp(_, time_left) | Phase::Live(time_left) => *time_left -= world.delta,
            Phase::Waiting => {}
        }
        if matches!(self.phase, Phase::Live(time_left) if time_left <= due) {
            self.phase = Phase::Waiting;
        }
        if self.phase == Phase::Waiting {
            if !in_reach(&focus, actor, facts) {
                return Err((StateId::Pursuit, "the target is out of reach"));
            }
            let offset = flat(actor.origin - facts.body.origin);
            if mind.cooldown <= due
                && forward_of(facts.body.yaw).dot(offset) >= offset.length() * FACING_COSINE - 0.05
            {
                mind.cooldown = rules.cooldown;
                mind.events.push_back(Event::AttackStarted(focus.id));
                self.phase = Phase::WindingUp(focus.id, rules.windup);
            }
        }
        if let Phase::WindingUp(aimed_at, time_left) = self.phase
            && time_left <= due
        {
            mind.sight.check_line(facts.body, &facts.rules.senses, world);
            let focus = mind.sight.focus().filter(|focus| focus.id == aimed_at);
            let Some(focus) = focus.filter(|focus| focus.line_is_clear) else {
                return Err((StateId::Pursuit, "missed: the target left during the wind-up"));
            };
            if !facts.body.has_hitbox {
                if !in_reach(focus, actor, facts) {
                    return Err((StateId::Pursuit, "missed: the target left during the wind-up"));
                }
                mind.events.push_back(Event::Struck(aimed_at));
            }
            let follow_through = rules.active_time.min(rules.cooldown - rules.windup);
            let least = if facts.body.has_hitbox { world.delta * LEAST_LIVE_TICKS } else { 0.0 };
            self.phase = Phase::Live(follow_through.max(least));
        }
        Ok(Intent { face_at_rest: Some(actor.origin), holds_ground: true, ..Intent::REST })
    }
}
