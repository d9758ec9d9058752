//! A* through the octree, which splits a cell only when the search gets to it. It can pause between ticks.

use crate::base::math::{Bounds, Cheapest};
use crate::locomotion::airspace::octree::{Cell, Octree, PLANNING_AGE, Space};
use crate::world::rays::Rays;
use glam::{IVec3, Vec3};
use rustc_hash::FxHashSet;
use std::collections::BinaryHeap;

/// Greed costs a little length, and saves most of the work.
const GREED: f32 = 1.5;
/// Small cells are many, so each level below this one waits for so many more radii of cost.
const COARSE_LEVEL: u8 = 2;
const DELAY_PER_LEVEL: f32 = 6.0;
/// A goal that cannot be reached is worth one metre of flight for this many metres less of a gap. So it waits at
/// the wall, and does not fly round the level to get under the floor.
const WORTH_OF_FLIGHT: f32 = 0.15;
const SIDES: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

#[derive(Clone, Copy)]
struct Visit {
    cell: Cell,
    /// Where the way enters it.
    at: Vec3,
    cost: f32,
    parent: u32,
}

/// A cell beside one that has been visited, of which nothing is known yet.
#[derive(Clone, Copy)]
struct Frontier {
    cell: Cell,
    parent: u32,
    side: u8,
}

#[derive(Clone)]
pub(super) struct Search {
    pub goal: Vec3,
    visits: Vec<Visit>,
    visited: FxHashSet<Cell>,
    frontier: Vec<Frontier>,
    open: BinaryHeap<Cheapest>,
    /// The visit whose cell is best to wait in, and its cost. That is 0 at the goal.
    nearest: (u32, f32),
    most_visits: usize,
}

impl Search {
    pub fn new(tree: &Octree, (cell, at): (Cell, Vec3), goal: Vec3, most_visits: usize) -> Self {
        let mut search = Self {
            goal,
            visits: Vec::new(),
            visited: FxHashSet::default(),
            frontier: Vec::new(),
            open: BinaryHeap::new(),
            nearest: (0, f32::MAX),
            most_visits,
        };
        search.visit(tree, Visit { cell, at, cost: 0.0, parent: 0 });
        search
    }

    pub fn has_arrived(&self) -> bool {
        self.nearest.1 == 0.0
    }

    pub fn visit_count(&self) -> usize {
        self.visits.len()
    }

    /// Returns whether it is over. It stops after so many steps, or so many queries.
    pub fn advance(&mut self, tree: &mut Octree, [steps, queries]: [u32; 2], rays: &mut dyn Rays) -> bool {
        let last_query = tree.queries + queries;
        for _ in 0..steps {
            let goes_on = !self.has_arrived() && self.visits.len() < self.most_visits;
            let Some(next) = self.open.pop().filter(|_| goes_on) else { return true };
            let Frontier { cell, parent, side } = self.frontier[next.index() as usize];
            match tree.look_up(cell, PLANNING_AGE, rays) {
                Space::Free(cell) if !self.visited.contains(&cell) => {
                    let (at, cost) = self.entry(tree, cell, parent);
                    self.visit(tree, Visit { cell, at, cost, parent });
                }
                Space::Mixed => {
                    let side_step = SIDES[usize::from(side)];
                    let corners = (0..8).map(|bits| IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2));
                    for corner in corners.filter(|corner| (corner * 2 - 1).dot(side_step) < 0) {
                        self.offer(
                            tree,
                            Frontier {
                                cell: Cell { level: cell.level - 1, index: cell.index * 2 + corner },
                                parent,
                                side,
                            },
                        );
                    }
                }
                _ => {}
            }
            if tree.queries >= last_query {
                break;
            }
        }
        false
    }

    /// Where the way enters a cell from a visited one, and its cost by then.
    fn entry(&self, tree: &Octree, cell: Cell, parent: u32) -> (Vec3, f32) {
        let from = self.visits[parent as usize];
        let (own, other) = (tree.bounds(cell), tree.bounds(from.cell));
        let face = Bounds { min: own.min.max(other.min), max: own.max.min(other.max) };
        let wanted = from.at.move_towards(self.goal, face.nearest(from.at).distance(from.at));
        let at = tree.room_in(cell).nearest(face.nearest(wanted));
        (at, from.cost + at.distance(from.at))
    }

    fn offer(&mut self, tree: &Octree, next: Frontier) {
        if !self.visited.contains(&next.cell) {
            let (at, cost) = self.entry(tree, next.cell, next.parent);
            let delay =
                f32::from(COARSE_LEVEL.saturating_sub(next.cell.level)) * DELAY_PER_LEVEL * tree.radius;
            self.open.push(Cheapest::new(
                cost + at.distance(self.goal) * GREED + delay,
                self.frontier.len() as u32,
            ));
            self.frontier.push(next);
        }
    }

    fn visit(&mut self, tree: &Octree, visit: Visit) {
        let (parent, gap) =
            (self.visits.len() as u32, tree.room_in(visit.cell).nearest(self.goal).distance(self.goal));
        self.visits.push(visit);
        self.visited.insert(visit.cell);
        let cost = if gap < 1e-2 { 0.0 } else { gap + visit.cost * WORTH_OF_FLIGHT };
        self.nearest = if cost < self.nearest.1 { (parent, cost) } else { self.nearest };
        for (step, side) in SIDES.into_iter().zip(0..) {
            self.offer(
                tree,
                Frontier { cell: Cell { index: visit.cell.index + step, ..visit.cell }, parent, side },
            );
        }
    }

    /// To the goal, or to the nearest point to that.
    pub fn route(&self, tree: &Octree) -> Vec<Vec3> {
        let (mut place, mut points) = (self.nearest.0, vec![self.goal]);
        loop {
            let visit = self.visits[place as usize];
            points.extend([tree.room_in(visit.cell).nearest(points[points.len() - 1]), visit.at]);
            if std::mem::replace(&mut place, visit.parent) == 0 {
                break;
            }
        }
        points.remove(0);
        points.reverse();
        points.dedup_by(|a, b| a.distance(*b) < 1e-3);
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use proptest::prelude::*;

    const RADIUS: f32 = 0.4;

    /// From one shut room to the next, with a square window between them.
    fn search_through(window: Vec3, side: f32) -> (Search, Vec<Vec3>, Walls) {
        let (room, hole) = (
            Bounds { min: Vec3::new(-6.0, 0.0, -4.0), max: Vec3::new(6.0, 8.0, 4.0) },
            Bounds::around([window]).grown(Vec3::splat(side * 0.5)),
        );
        let outside = |inner: Bounds, outer: Bounds, axis: usize| {
            let (mut below, mut above) = (outer, outer);
            (below.max[axis], above.min[axis]) = (inner.min[axis], inner.max[axis]);
            [below, above]
        };
        let partition = Bounds { min: room.min.with_x(-0.1), max: room.max.with_x(0.1) };
        let shell = (0..3).flat_map(|axis| outside(room, room.grown(Vec3::ONE), axis));
        let boxes = shell.chain((1..3).flat_map(|axis| outside(hole, partition, axis))).collect();
        let (mut walls, mut tree) =
            (Walls { boxes, budget: 0, cast_this_tick: 0 }, Octree::new(RADIUS, 1, None));
        let [start, goal] = [-4.0, 4.0].map(|x| tree.free_near(Vec3::new(x, 2.0, 0.0), &mut walls).unwrap());
        let mut search = Search::new(&tree, start, goal.1, 50_000);
        while !search.advance(&mut tree, [600, 180], &mut walls) {}
        let route = search.route(&tree);
        (search, route, walls)
    }

    proptest! {
        #![proptest_config(seeded_cases())]
        #[test]
        fn a_route_leads_through_any_window_and_touches_nothing(y in 1f32..7.0, z in -3f32..3.0, side in 1.4f32..2.0) {
            let (search, route, mut walls) = search_through(Vec3::new(0.0, y, z), side);
            prop_assert!(search.has_arrived());
            for leg in route.windows(2) {
                for step in 0..=20 {
                    prop_assert!(walls.is_ball_free(leg[0].lerp(leg[1], step as f32 / 20.0), RADIUS * 0.9, 1));
                }
            }
        }
    }

    #[test]
    fn a_window_that_is_too_small_ends_the_route_at_the_wall() {
        let (search, route, _) = search_through(Vec3::new(0.0, 5.0, 2.0), 0.7);
        assert!(!search.has_arrived());
        assert_within(route[route.len() - 1].x, -1.0..=-RADIUS);
    }
}
