//! When fleeing starts and stops. Where to run is up to the strategy.

use super::state::{Decision, Next};
use super::{Event, Facts, Mind, StateId};
use crate::flee::{Escape, Peril, Stop};
use crate::math::flat_distance;
use crate::motion::Intent;
use crate::rules::{Role, Rules};
use crate::senses::{Actor, Cast, Threats};
use crate::{Body, World};
use glam::Vec3;

/// Bodies that collide never quite overlap.
const TOUCH_MARGIN: f32 = 0.15;
/// How long a cornered enemy fights before it tries to flee again.
const LAST_STAND_TIME: f32 = 5.0;

impl Mind {
    #[inline]
    pub fn wants_to_flee(&self, rules: &Rules) -> bool {
        self.health < rules.nerve.flee_below_health && self.last_stand <= 0.0
    }
}

/// What the threats around an animal make it do, whatever it was doing.
pub(super) fn alarm(threats: &Threats, facts: &Facts, cast: &Cast) -> Option<Next> {
    if facts.rules.flee.dies_on_touch && threats.iter(cast).any(|(_, actor)| touches(facts.body, actor)) {
        return Some((StateId::Dead, "was touched by a threat"));
    }
    match threats.nearest(facts.body, cast)? {
        (.., distance) if distance <= facts.rules.senses.sight_range => {
            Some((StateId::Flee, "a threat is within detect_range"))
        }
        _ => threats.is_frightened().then_some((StateId::Flee, "was attacked")),
    }
}

fn touches(body: &Body, actor: &Actor) -> bool {
    let rise = actor.feet().y - body.feet().y;
    flat_distance(actor.origin, body.origin) <= body.shape.radius + actor.shape.radius + TOUCH_MARGIN
        && (-actor.shape.height - TOUCH_MARGIN..=body.shape.height + TOUCH_MARGIN).contains(&rise)
}

#[derive(Default)]
pub(super) struct Flight {
    escape: Escape,
    started: bool,
    cornered: bool,
}

impl Flight {
    pub fn destination(&self) -> Option<Vec3> {
        self.escape.destination()
    }

    pub fn stops(&self) -> &[Stop] {
        self.escape.stops()
    }

    pub fn update(&mut self, mind: &mut Mind, facts: &Facts, world: &mut World) -> Decision {
        let rules = facts.flight.ok_or((StateId::Idle, "can no longer flee"))?;
        if facts.rules.role == Role::Hunter {
            // Its target may be in none of the threat groups.
            let still_presses = |id| {
                let is_near =
                    |actor: &Actor| actor.origin.distance(facts.body.origin) <= rules.senses.keep_range();
                mind.wants_to_flee(facts.rules)
                    && !mind.threats.is_frightened()
                    && world.cast.living(id).is_some_and(is_near)
            };
            if let Some(id) =
                mind.sight.focus().map(|focus| focus.id).filter(|id| !self.started || still_presses(*id))
            {
                mind.threats.frighten(id);
            }
            mind.threats.update(facts.body, rules, world.delta, world.cast);
        }
        self.started = true;
        let (nearest_id, nearest, distance) =
            mind.threats.nearest(facts.body, world.cast).ok_or((StateId::Idle, "no threat is left"))?;
        if distance > rules.senses.keep_range() && !mind.threats.is_frightened() && !self.escape.seeks_cover()
        {
            return Err((StateId::Idle, "every threat is beyond safe_distance"));
        }
        let peril = Peril {
            body: facts.body,
            spot: facts.spot,
            trip: facts.trip,
            rules,
            speed: facts.rules.motion.run_speed,
            threats: &mind.threats,
            nearest,
        };
        let go = self.escape.update(&peril, &mut mind.random, world);
        let cornered = self.escape.is_cornered();
        if cornered && !self.cornered {
            mind.events.push_back(Event::Cornered);
        }
        self.cornered = cornered;
        if cornered && mind.wants_to_flee(facts.rules) && facts.rules.nerve.fights_when_cornered {
            mind.last_stand = LAST_STAND_TIME;
            mind.sight.provoke(nearest_id);
            return Err((StateId::Pursuit, "is cornered, and fights back"));
        }
        Ok(Intent {
            go,
            speed: facts.rules.motion.run_speed,
            face_at_rest: Some(nearest.origin),
            ..Intent::REST
        })
    }
}
