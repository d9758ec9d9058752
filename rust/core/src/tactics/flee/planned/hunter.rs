//! The planner's model of a threat: it takes the shortest way to the animal, and may lead it.

use super::distances::{Distances, Table, Way};
use super::graph::Graph;
use crate::base::math::nearest_on_segment;
use glam::Vec2;

/// A hunter leads as if it were no further off than this, in metres.
const LONGEST_LEAD: f32 = 8.0;
/// The corners that a hunter may round in one move.
const MOST_CORNERS: u32 = 6;
/// The runs that are followed to find its node.
const MOST_HOPS: u32 = 3;
/// It keeps its node within this squared share of the spacing.
const AT_NODE_SQUARED: f32 = 0.25;
/// In units of the spacing.
const FARTHEST_FROM_NODE: f32 = 0.7;

/// What stays the same through a plan.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    /// Metres that it runs for each of the animal's.
    pub pace: f32,
    /// 0 runs at where the animal is; 1 at where the two would meet.
    pub lead: f32,
    /// Any nearer than this is a catch.
    pub reach: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Hunter {
    pub node: u32,
    pub at: Vec2,
}

/// One move of the animal. For a wait, the two ends are the same.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: Vec2,
    pub to: Vec2,
    pub node: u32,
    /// The time that it takes, as the distance that the animal could run.
    pub length: f32,
}

/// The distance between hunter and animal, beyond the hunter's reach.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub least: f32,
    pub last: f32,
}

impl Hunter {
    #[inline]
    fn after_straight_run(&self, habits: &Habits, step: &Move) -> Vec2 {
        let middle = step.from.midpoint(step.to);
        let ahead = habits.lead * middle.distance(self.at).min(LONGEST_LEAD) / (habits.pace * step.length);
        self.at.move_towards(middle + (step.to - step.from) * ahead, habits.pace * step.length)
    }

    #[inline]
    pub fn gap_during(&self, habits: &Habits, step: &Move, table: &Table, graph: &Graph) -> Gap {
        let run = habits.pace * step.length;
        let (least, last) = match table.way_to(step.node) {
            Way::Straight => {
                let (before, after) = (step.from - self.at, step.to - self.after_straight_run(habits, step));
                (nearest_on_segment(before, after, Vec2::ZERO).length(), after.length())
            }
            Way::Round(corner, rest) => {
                let gap = self.at.distance(graph.node(corner).at) + rest - run;
                (gap, gap)
            }
            Way::Far => {
                let gap = table.radius.max(self.at.distance(step.to)) - run;
                (gap, gap)
            }
        };
        Gap { least: least - habits.reach, last: last - habits.reach }
    }

    /// For a move that ends in a catch.
    pub fn time_to_catch(&self, habits: &Habits, step: &Move) -> f32 {
        let offset = self.at - step.from;
        let closing = habits.pace + offset.normalize_or_zero().dot(step.to - step.from) / step.length;
        (offset.length() - habits.reach).max(0.0) / closing.max(0.01)
    }

    pub fn chase(&mut self, habits: &Habits, step: &Move, distances: &mut Distances, graph: &Graph) {
        let mut left = habits.pace * step.length;
        for _ in 0..MOST_CORNERS {
            distances.prepare(graph, self.node);
            let Some(Way::Round(corner, _)) = distances.table(self.node).map(|table| table.way_to(step.node))
            else {
                self.at = self.at.move_towards(self.after_straight_run(habits, step), left);
                return self.find_node(graph);
            };
            let distance = self.at.distance(graph.node(corner).at);
            self.at = self.at.move_towards(graph.node(corner).at, left);
            let jumps = graph.runs_from(self.node).iter().any(|run| run.is_link && run.to == corner);
            if left < distance && !jumps {
                return self.find_node(graph);
            }
            self.node = corner;
            left -= distance;
            if left <= 0.0 {
                return;
            }
        }
    }

    /// Follows the runs to the node nearest to it. A hunter who has strayed through a wall is
    /// put back.
    fn find_node(&mut self, graph: &Graph) {
        let mut distance = graph.node(self.node).at.distance_squared(self.at);
        for _ in 0..MOST_HOPS {
            if distance < graph.spacing * graph.spacing * AT_NODE_SQUARED {
                return;
            }
            let start = self.node;
            for run in graph.runs_from(start).iter().filter(|run| !run.is_link) {
                let nearer = graph.node(run.to).at.distance_squared(self.at);
                if nearer < distance {
                    (self.node, distance) = (run.to, nearer);
                }
            }
            if self.node == start {
                break;
            }
        }
        self.at = graph.node(self.node).at.move_towards(self.at, graph.spacing * FARTHEST_FROM_NODE);
    }
}
