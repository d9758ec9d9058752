//! Walking a route.

use super::TickContext;
use super::blackboard::Blackboard;
use super::state::{Decision, StateId};
use crate::agent::World;
use crate::config::PatrolMode;
use crate::locomotion::{Goal, Intent};
use crate::math::{flat, flat_distance, nearest_on_segment};
use crate::random::Random;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A point that only shapes a curve is left behind from this far, without slowing down.
const PASSING_DISTANCE: f32 = 0.4;

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatrolPoint {
    pub at: Vec3,
    /// False for the points that only shape a curve between two stops.
    pub is_stop: bool,
}

/// The place along the route survives a chase, so the round goes on where it left off.
#[derive(Default)]
pub(super) struct PatrolRoute {
    pub points: Vec<PatrolPoint>,
    pub index: usize,
    pub backwards: bool,
    /// The point before `index`. On a random route the leg between them can be any.
    pub came_from: usize,
}

impl PatrolRoute {
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub fn set_points(&mut self, points: impl IntoIterator<Item = PatrolPoint>) {
        self.points.clear();
        self.points.extend(points.into_iter().filter(|point| point.at.is_finite()));
        if let Some(last) = self.points.len().checked_sub(1) {
            self.index = self.index.min(last);
        }
    }

    pub fn next_point(&self) -> Option<Vec3> {
        self.points.get(self.index).or(self.points.last()).map(|point| point.at)
    }

    /// Measured flat, to the nearest of the lines between its points, or to the one that it is on.
    pub fn distance_to(&self, point: Vec3, mode: PatrolMode) -> Option<f32> {
        let (first, last) = (self.points.first()?, self.points.last()?);
        let closing = if mode == PatrolMode::BackAndForth { (last, last) } else { (last, first) };
        let current = self.points.get(self.came_from).zip(self.points.get(self.index));
        let legs = self.points.iter().zip(&self.points[1..]).chain([closing]);
        legs.chain(current.filter(|_| mode == PatrolMode::Random))
            .map(|(from, to)| {
                nearest_on_segment(flat(from.at), flat(to.at), flat(point)).distance(flat(point))
            })
            .reduce(f32::min)
    }

    fn advance(&mut self, mode: PatrolMode, random: &mut Random) {
        let last = self.points.len() - 1;
        self.came_from = self.index;
        self.index = match mode {
            _ if last == 0 => 0,
            PatrolMode::Loop => (self.index + 1) % self.points.len(),
            PatrolMode::BackAndForth => {
                self.backwards = self.index == last || self.backwards && self.index > 0;
                if self.backwards { self.index - 1 } else { self.index + 1 }
            }
            PatrolMode::Random => {
                let mut others =
                    (0..=last).filter(|index| *index != self.index && self.points[*index].is_stop);
                let choice = random.below(others.clone().count());
                others.nth(choice).unwrap_or(self.index)
            }
        };
    }
}

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Patrol {
    wait_left: Option<f32>,
}

impl Patrol {
    pub fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext, world: &World) -> Decision {
        let (route, roam) = (&mut blackboard.route, &context.config.roam);
        let point = *route.points.get(route.index).ok_or((StateId::Idle, "the patrol route is gone"))?;
        let passing = !point.is_stop && flat_distance(point.at, context.body.origin) <= PASSING_DISTANCE;
        if self.wait_left.is_none() && (passing || context.trip.has_ended_at(point.at)) {
            self.wait_left = Some(if point.is_stop { roam.patrol_wait_time } else { 0.0 });
        }
        match &mut self.wait_left {
            Some(wait_left) if *wait_left > 0.0 => {
                *wait_left -= world.delta;
                return Ok(Intent::REST);
            }
            Some(_) => {
                self.wait_left = None;
                route.advance(roam.patrol_mode, &mut blackboard.random);
            }
            None => {}
        }
        Ok(Intent::go(Goal::place(route.points[route.index].at), context.config.motion.walk_speed))
    }
}
