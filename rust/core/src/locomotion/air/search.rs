//! A* through the octree, which splits a cell only when the search gets to it. It can pause between ticks.

use super::octree::{Cell, Octree, PLANNING_AGE, Space};
use crate::math::{Bounds, Cheapest};
use crate::perception::Rays;
use glam::{IVec3, Vec3};
use rustc_hash::FxHashSet;
use std::collections::BinaryHeap;

/// Greed costs a little length, and saves most of the work.
const GREED: f32 = 1.5;
/// Small cells are many, so each level below this one waits for so many more radii of cost.
const COARSE_LEVEL: u8 = 2;
const DELAY_PER_LEVEL: f32 = 6.0;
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
    /// The visit whose cell comes nearest to the goal, and how near.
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
        self.nearest.1 < 1e-2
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
        let wish = from.at.move_towards(self.goal, face.nearest(from.at).distance(from.at));
        let at = tree.room_in(cell).nearest(face.nearest(wish));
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
        self.nearest = if gap < self.nearest.1 { (parent, gap) } else { self.nearest };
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
