//! When fleeing starts and stops. Where to run is up to the strategy.

use super::blackboard::Blackboard;
use super::state::{Decision, Next, StateId};
use super::{Event, TickContext};
use crate::agent::World;
use crate::body::Body;
use crate::config::{Config, Role};
use crate::locomotion::Intent;
use crate::math::flat_distance;
use crate::perception::{Actor, ActorRegistry, Threats};
use crate::tactics::flee::{Escape, FleeContext, Stop};
use glam::Vec3;

/// Bodies that collide never quite overlap.
const TOUCH_MARGIN: f32 = 0.15;
/// How long a cornered enemy fights before it tries to flee again.
const LAST_STAND_TIME: f32 = 5.0;

impl Blackboard {
    #[inline]
    pub fn wants_to_flee(&self, config: &Config) -> bool {
        self.health < config.nerve.flee_below_health && self.last_stand <= 0.0
    }
}

/// What the threats around an animal make it do, whatever it was doing.
pub(super) fn alarm(threats: &Threats, context: &TickContext, actors: &ActorRegistry) -> Option<Next> {
    if context.config.flee.dies_on_touch
        && threats.iter(actors).any(|(_, actor)| touches(context.body, actor))
    {
        return Some((StateId::Dead, "was touched by a threat"));
    }
    match threats.nearest(context.body, actors)? {
        (.., distance) if distance <= context.config.senses.sight_range => {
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
pub(super) struct FleeState {
    escape: Escape,
    started: bool,
    cornered: bool,
}

impl FleeState {
    pub fn destination(&self) -> Option<Vec3> {
        self.escape.destination()
    }

    pub fn stops(&self) -> &[Stop] {
        self.escape.stops()
    }

    pub fn update(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        world: &mut World,
    ) -> Decision {
        let config = context.flight.ok_or((StateId::Idle, "can no longer flee"))?;
        if context.config.role == Role::Hunter {
            // Its target may be in none of the threat groups.
            let still_presses = |id| {
                let is_near =
                    |actor: &Actor| actor.origin.distance(context.body.origin) <= config.senses.keep_range();
                blackboard.wants_to_flee(context.config)
                    && !blackboard.threats.is_frightened()
                    && world.cast.living(id).is_some_and(is_near)
            };
            if let Some(id) = blackboard
                .sight
                .focus()
                .map(|focus| focus.id)
                .filter(|id| !self.started || still_presses(*id))
            {
                blackboard.threats.frighten(id);
            }
            blackboard.threats.update(context.body, config, world.delta, world.cast);
        }
        self.started = true;
        let (nearest_id, nearest, distance) = blackboard
            .threats
            .nearest(context.body, world.cast)
            .ok_or((StateId::Idle, "no threat is left"))?;
        if distance > config.senses.keep_range()
            && !blackboard.threats.is_frightened()
            && !self.escape.seeks_cover()
        {
            return Err((StateId::Idle, "every threat is beyond safe_distance"));
        }
        let context = FleeContext {
            body: context.body,
            spot: context.spot,
            trip: context.trip,
            config,
            speed: context.config.motion.run_speed,
            threats: &blackboard.threats,
            nearest,
        };
        let go = self.escape.update(&context, &mut blackboard.random, world);
        let cornered = self.escape.is_cornered();
        if cornered && !self.cornered {
            blackboard.events.push_back(Event::Cornered);
        }
        self.cornered = cornered;
        if cornered && blackboard.wants_to_flee(context.config) && context.config.nerve.fights_when_cornered {
            blackboard.last_stand = LAST_STAND_TIME;
            blackboard.sight.provoke(nearest_id);
            return Err((StateId::Pursuit, "is cornered, and fights back"));
        }
        Ok(Intent {
            go,
            speed: context.config.motion.run_speed,
            face_at_rest: Some(nearest.origin),
            ..Intent::REST
        })
    }
}
