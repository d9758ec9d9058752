//! The points of a patrol, and the place along them.

use crate::base::math::{flat, nearest_on_segment};
use crate::base::random::Random;
use crate::config::PatrolMode;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// In metres: one who has arrived sets off again once its goal has moved this far, and one who starts this near to a
/// leg of a lane skips the legs before that.
const MOVED_DISTANCE: f32 = 1.0;
const JOINING_DISTANCE: f32 = 2.0;

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatrolPoint {
    pub at: Vec3,
    /// False for the points that only shape a curve between two stops.
    pub is_stop: bool,
}

/// Where an enemy is bound for. It has arrived once it touches a circle of this radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Destination {
    pub at: Vec3,
    pub radius: f32,
}

/// The place along the route survives a chase, so the round goes on where it left off.
#[derive(Default)]
pub(crate) struct PatrolRoute {
    pub points: Arc<[PatrolPoint]>,
    pub index: usize,
    pub backwards: bool,
    /// The point before `index`. On a random route the leg between them can be any.
    pub came_from: usize,
    /// It comes after the points.
    pub goal: Option<Destination>,
    /// Each stop is visited once. `index` is past the last when it has arrived.
    pub is_one_way: bool,
    /// From the stop at this index to the end, in metres.
    length_after: Option<(usize, f32)>,
    /// To the end, as it was last known. The host of a member keeps that itself.
    pub distance_left: Option<f32>,
}

impl PatrolRoute {
    pub fn is_empty(&self) -> bool {
        self.stop_count() == 0
    }

    pub fn set_points(&mut self, points: &Arc<[PatrolPoint]>) {
        if !Arc::ptr_eq(&self.points, points) {
            (self.points, self.length_after) = (points.clone(), None);
        }
        if let Some(last) = self.points.len().checked_sub(1).filter(|_| !self.is_one_way) {
            self.index = self.index.min(last);
        }
    }

    /// Call it before [`Self::set_points`].
    pub fn set_goal(&mut self, goal: Option<Destination>, mode: PatrolMode) {
        let moved = self.goal.zip(goal).map(|(old, new)| old.at.distance(new.at) > MOVED_DISTANCE);
        if self.goal != goal && (self.leads_on() || moved != Some(false)) {
            if moved == Some(true) || goal.is_none() {
                self.index = self.index.min(self.points.len());
            }
            (self.goal, self.length_after) = (goal, None);
        }
        self.is_one_way = goal.is_some() || mode == PatrolMode::Once;
    }

    pub fn stop_count(&self) -> usize {
        self.points.len() + usize::from(self.goal.is_some())
    }

    /// Past the end it is the last.
    pub fn stop(&self, index: usize) -> Option<Destination> {
        let of_point = |point: &PatrolPoint| Destination { at: point.at, radius: 0.0 };
        self.points.get(index).map(of_point).or(self.goal).or(self.points.last().map(of_point))
    }

    /// Whether it has an end that it has yet to get to.
    #[inline]
    pub fn leads_on(&self) -> bool {
        self.is_one_way && self.index < self.stop_count()
    }

    fn leg(&self, from: usize) -> [Vec3; 2] {
        [from, from + 1].map(|index| self.stop(index).map_or(Vec3::ZERO, |stop| stop.at))
    }

    /// For one who appears on the way, such as the piece of a splitter.
    pub fn join(&mut self, feet: Vec3) {
        let is_beside = |leg: &usize| {
            let [from, to] = self.leg(*leg);
            nearest_on_segment(flat(from), flat(to), flat(feet)).distance(flat(feet)) < JOINING_DISTANCE
                && (feet.y - feet.y.clamp(from.y.min(to.y), from.y.max(to.y))).abs() < JOINING_DISTANCE
        };
        self.index = (0..self.points.len().saturating_sub(1)).find(is_beside).map_or(0, |leg| leg + 1);
    }

    /// From its next stop to the end, in straight lines.
    pub fn length_ahead(&mut self) -> f32 {
        let length_of = |legs: std::ops::Range<usize>| {
            legs.map(|leg| self.leg(leg)).map(|[from, to]| from.distance(to)).sum::<f32>()
        };
        let length = match self.length_after {
            Some((index, length)) if index <= self.index => {
                length - length_of(index..self.index.min(self.stop_count()))
            }
            _ => length_of(self.index..self.stop_count()),
        };
        self.length_after = Some((self.index, length));
        length.max(0.0)
    }

    /// `None` on a route that has an end.
    pub fn next_point(&self) -> Option<Vec3> {
        self.stop(self.index).filter(|_| !self.is_one_way).map(|stop| stop.at)
    }

    /// Measured flat, to the nearest of the lines between its points, or to the one that it is on.
    pub fn distance_to(&self, point: Vec3, mode: PatrolMode) -> Option<f32> {
        let (first, last) = (self.points.first().filter(|_| !self.is_one_way)?, self.points.last()?);
        let closing = if mode == PatrolMode::BackAndForth { (last, last) } else { (last, first) };
        let current = self.points.get(self.came_from).zip(self.points.get(self.index));
        let legs = self.points.iter().zip(&self.points[1..]).chain([closing]);
        legs.chain(current.filter(|_| mode == PatrolMode::Random))
            .map(|(from, to)| {
                nearest_on_segment(flat(from.at), flat(to.at), flat(point)).distance(flat(point))
            })
            .reduce(f32::min)
    }

    pub fn advance(&mut self, mode: PatrolMode, random: &mut Random) {
        let last = self.points.len() - 1;
        self.came_from = self.index;
        self.index = match mode {
            _ if last == 0 => 0,
            PatrolMode::Loop | PatrolMode::Once => (self.index + 1) % self.points.len(),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn visits(mode: PatrolMode, count: usize) -> Vec<usize> {
        let (mut route, mut random) = (PatrolRoute::default(), Random::new(1));
        route.set_points(
            &(0..4).map(|index| PatrolPoint { at: Vec3::X * index as f32, is_stop: index != 2 }).collect(),
        );
        let next = |_| {
            route.advance(mode, &mut random);
            route.index
        };
        (0..count).map(next).collect()
    }

    #[test]
    fn a_patrol_loops_or_turns_round_at_its_ends() {
        assert_eq!(visits(PatrolMode::Loop, 6), [1, 2, 3, 0, 1, 2]);
        assert_eq!(visits(PatrolMode::BackAndForth, 8), [1, 2, 3, 2, 1, 0, 1, 2]);
    }

    #[test]
    fn a_random_patrol_goes_to_any_other_stop_and_never_to_a_bend() {
        let mut legs: Vec<_> =
            visits(PatrolMode::Random, 100).windows(2).map(|leg| (leg[0], leg[1])).collect();
        legs.sort();
        legs.dedup();
        assert_eq!(legs, [(0, 1), (0, 3), (1, 0), (1, 3), (3, 0), (3, 1)]);
    }
}
