//! Going to look at a place, then searching the hiding places around it.

use super::TickContext;
use super::blackboard::Blackboard;
use super::state::{Decision, StateId};
use crate::agent::World;
use crate::locomotion::{Goal, Intent};
use crate::math::{at_height, flat, flat_distance, forward_of};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

const LOOK_AROUND_TIME: f32 = 1.2;
/// How far it turns its head to either side, in radians.
const GLANCE: f32 = 1.1;
const NEAR_ENOUGH: f32 = 0.8;
const CANDIDATES: usize = 16;
/// A place this near to one that was visited counts as searched.
const SEARCHED_RADIUS: f32 = 3.0;
const MOST_VISITED: usize = 16;

/// The names of these fields, and of those below, are part of the saved format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Lead {
    at: Vec3,
    /// The unit direction in which the target was going, or zero.
    heading: Vec2,
    is_hot: bool,
}

impl Lead {
    pub fn place(at: Vec3) -> Self {
        Self { at, heading: Vec2::ZERO, is_hot: false }
    }

    pub fn trail(at: Vec3, velocity: Vec2) -> Self {
        Self { at, heading: velocity.normalize_or_zero(), is_hot: true }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Leg {
    #[default]
    Choosing,
    Walking {
        to: Vec3,
        time_left: f32,
    },
    Looking {
        yaw: f32,
        time_left: f32,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Investigate {
    lead: Option<Lead>,
    leg: Leg,
    /// Runs from its arrival at the lead.
    search_left: Option<f32>,
    visited: Vec<Vec3>,
}

impl Investigate {
    pub fn update(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        world: &mut World,
    ) -> Decision {
        let (body, motion) = (context.body, &context.config.motion);
        if let Some(lead) = blackboard.lead.take().or(self.lead.is_none().then(|| Lead::place(body.feet()))) {
            // A suspect who has barely moved is no reason to plan a new route.
            let is_old = matches!(self.leg, Leg::Walking { to, .. } if self.search_left.is_none() && to.distance(lead.at) < 1.0);
            if !is_old {
                *self = Self { lead: Some(lead), leg: walk_to(lead.at, context), ..Self::default() };
            }
        }
        self.search_left = self.search_left.map(|time_left| time_left - world.delta);
        if self.search_left.is_some_and(|time_left| time_left <= 0.0) {
            return Err((StateId::Returning, "found nothing"));
        }
        match &mut self.leg {
            Leg::Walking { to, time_left } if *time_left > 0.0 && !context.trip.has_ended_at(*to) => {
                *time_left -= world.delta;
                let runs = self.search_left.is_none() && self.lead.is_some_and(|lead| lead.is_hot);
                let goal = Goal { within: NEAR_ENOUGH, ..Goal::place(*to) };
                return Ok(Intent::go(goal, if runs { motion.run_speed } else { motion.walk_speed }));
            }
            Leg::Walking { .. } => {
                self.search_left.get_or_insert(context.config.hunt.search_time);
                self.visited.drain(..self.visited.len().saturating_sub(MOST_VISITED));
                self.visited.push(body.feet());
                self.leg = Leg::Looking { yaw: body.yaw, time_left: LOOK_AROUND_TIME };
            }
            Leg::Looking { yaw, time_left } if *time_left > 0.0 => {
                *time_left -= world.delta;
                let glance = GLANCE * (*time_left / LOOK_AROUND_TIME * std::f32::consts::TAU).sin();
                let ahead = body.origin + at_height(forward_of(*yaw + glance), 0.0);
                return Ok(Intent { face_at_rest: Some(ahead), ..Intent::REST });
            }
            Leg::Looking { .. } => self.leg = Leg::Choosing,
            Leg::Choosing if world.terrain.can_search() => {
                self.leg = walk_to(self.likeliest_place(blackboard, context, world), context);
            }
            Leg::Choosing => {}
        }
        Ok(Intent::REST)
    }

    /// Out of its view, not yet searched, near, and the way that the target was going.
    fn likeliest_place(&self, blackboard: &mut Blackboard, context: &TickContext, world: &mut World) -> Vec3 {
        let (body, radius) = (context.body, context.config.hunt.search_radius);
        let lead = self.lead.unwrap_or(Lead::place(body.feet()));
        let mut best = (body.feet(), f32::MIN);
        for _ in 0..CANDIDATES {
            let wish = flat(lead.at)
                + blackboard.random.direction() * blackboard.random.between(radius * 0.25, radius);
            let place = world.terrain.reachable_near(context.spot, wish, body.layers);
            if !super::returning::within_leash(
                blackboard.home,
                &blackboard.route,
                place,
                -1.0,
                context.config,
            ) {
                continue;
            }
            let is_hidden =
                !world.rays.is_clear(body.eyes(), place + Vec3::Y * 0.5, context.config.senses.sight_mask);
            let is_searched = self.visited.iter().any(|visited| visited.distance(place) < SEARCHED_RADIUS);
            let onward = flat(place - lead.at).normalize_or_zero().dot(lead.heading);
            let score = 2.0 * f32::from(is_hidden) - 4.0 * f32::from(is_searched) + onward
                - 0.5 * flat_distance(place, body.origin) / radius.max(1.0);
            if score > best.1 {
                best = (place, score);
            }
        }
        best.0
    }
}

/// A walk that takes far longer than it should is given up.
fn walk_to(to: Vec3, context: &TickContext) -> Leg {
    let time_left = 10.0 + 4.0 * to.distance(context.body.feet()) / context.config.motion.walk_speed.max(0.5);
    Leg::Walking { to, time_left }
}
