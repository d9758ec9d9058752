//! The points of a patrol, and the place along them.

use crate::base::math::{flat, nearest_on_segment};
use crate::base::random::Random;
use crate::config::PatrolMode;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatrolPoint {
    pub at: Vec3,
    /// False for the points that only shape a curve between two stops.
    pub is_stop: bool,
}

/// The place along the route survives a chase, so the round goes on where it left off.
#[derive(Default)]
pub(crate) struct PatrolRoute {
    pub points: Arc<[PatrolPoint]>,
    pub index: usize,
    pub backwards: bool,
    /// The point before `index`. On a random route the leg between them can be any.
    pub came_from: usize,
}

impl PatrolRoute {
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub fn set_points(&mut self, points: &Arc<[PatrolPoint]>) {
        if !Arc::ptr_eq(&self.points, points) {
            self.points = points.clone();
        }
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

    pub fn advance(&mut self, mode: PatrolMode, random: &mut Random) {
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
