//! Walking distances from a node to those around it, worked out on demand and kept.
//!
//! The planner plays the hunter's side thousands of times a plan, which only a look-up can afford.

use super::graph::Graph;
use crate::base::math::{Cheapest, scramble};
use crate::base::steps;
use crate::world::nav::mesh::NONE;
use std::collections::BinaryHeap;

/// The nearest nodes that a table holds: about 18 m of open ground, and far more of a maze.
const REACH: usize = 384;
const SLOTS: usize = 512;
/// 16 MB. The oldest makes way after that.
const MOST_TABLES: usize = 4096;
const UNITS_PER_METRE: f32 = 50.0;

#[derive(Clone, Copy)]
struct Entry {
    node: u32,
    distance: u16,
    /// The slot of the last node on the way there that the origin can see, or of a link's far end.
    aim: u16,
}

impl Entry {
    const EMPTY: Self = Self { node: NONE, distance: 0, aim: 0 };

    fn distance(self) -> f32 {
        f32::from(self.distance) * (1.0 / UNITS_PER_METRE)
    }
}

pub(super) enum Way {
    Straight,
    /// Straight to a node, and then this much further.
    Round(u32, f32),
    /// Beyond the table.
    Far,
}

pub(super) struct Table {
    origin: u32,
    /// No node that is left out is nearer than this.
    pub radius: f32,
    entries: [Entry; SLOTS],
}

impl Table {
    #[inline]
    fn slot(&self, node: u32) -> usize {
        let mut slot = (scramble(node) >> 23) as usize;
        while self.entries[slot].node != node && self.entries[slot].node != NONE {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, f32)> {
        self.entries.iter().filter(|entry| entry.node != NONE).map(|entry| (entry.node, entry.distance()))
    }

    #[inline]
    pub fn way_to(&self, node: u32) -> Way {
        let entry = self.entries[self.slot(node)];
        let aim = self.entries[usize::from(entry.aim)];
        match entry.node {
            NONE => Way::Far,
            _ if aim.node == node => Way::Straight,
            _ => Way::Round(aim.node, entry.distance() - aim.distance()),
        }
    }
}

pub(super) struct Distances {
    tables: Vec<Table>,
    table_of: Vec<u32>,
    oldest: usize,
    /// For each node, its best distance and the node before it in the search under way.
    tentative: Vec<(f32, u32)>,
    touched: Vec<u32>,
    open: BinaryHeap<Cheapest>,
    /// Tables worked out since the caller last reset it.
    pub built: u32,
}

impl Distances {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.nodes.len();
        Self {
            tables: Vec::with_capacity(count.min(MOST_TABLES)),
            table_of: vec![NONE; count],
            oldest: 0,
            tentative: vec![(f32::MAX, 0); count],
            touched: Vec::with_capacity(REACH * 2),
            open: BinaryHeap::with_capacity(REACH * 2),
            built: 0,
        }
    }

    /// Works out every table now, if they all fit.
    pub async fn fill(&mut self, graph: &Graph) {
        if graph.nodes.len() <= MOST_TABLES {
            for origin in 0..graph.nodes.len() as u32 {
                self.prepare(graph, origin);
                steps::end().await;
            }
        }
    }

    /// The table must have been prepared since the last [`MOST_TABLES`] others.
    #[inline]
    pub fn table(&self, origin: u32) -> Option<&Table> {
        self.tables.get(self.table_of[origin as usize] as usize)
    }

    #[inline]
    pub fn prepare(&mut self, graph: &Graph, origin: u32) {
        if self.table_of[origin as usize] == NONE {
            self.build(graph, origin);
        }
    }

    fn build(&mut self, graph: &Graph, origin: u32) {
        let table = self.search(graph, origin);
        self.built += 1;
        let place = if self.tables.len() < MOST_TABLES {
            self.tables.push(table);
            self.tables.len() - 1
        } else {
            self.oldest = (self.oldest + 1) % MOST_TABLES;
            let evicted = std::mem::replace(&mut self.tables[self.oldest], table);
            self.table_of[evicted.origin as usize] = NONE;
            self.oldest
        };
        self.table_of[origin as usize] = place as u32;
    }

    fn search(&mut self, graph: &Graph, origin: u32) -> Table {
        let mut table = Table { origin, radius: f32::MAX, entries: [Entry::EMPTY; SLOTS] };
        let start = graph.node(origin).spot;
        self.tentative[origin as usize] = (0.0, origin);
        self.touched.push(origin);
        self.open.push(Cheapest::new(0.0, origin));
        let mut count = 0;
        while let Some(top) = self.open.pop() {
            let (node, (mut distance, before)) = (top.index(), self.tentative[top.index() as usize]);
            let slot = table.slot(node);
            if table.entries[slot].node == node {
                continue;
            }
            if count == REACH {
                table.radius = distance;
                break;
            }
            count += 1;
            // Along the graph's own zigzag a hunter would seem further off than it is, and at a
            // metre or two that decides whether a turn round a post is survived.
            let (spot, before_slot) = (graph.node(node).spot, table.slot(before));
            let before_is_seen = usize::from(table.entries[before_slot].aim) == before_slot;
            let is_seen =
                before == origin || before_is_seen && graph.mesh.is_straight_walk(start, spot, graph.access);
            if is_seen {
                distance = distance.min(start.at.distance(spot.at));
            }
            let aim = if is_seen { slot as u16 } else { table.entries[before_slot].aim };
            table.entries[slot] = Entry { node, distance: (distance * UNITS_PER_METRE) as u16, aim };
            for run in graph.runs_from(node) {
                let known = &mut self.tentative[run.to as usize];
                if distance + run.length < known.0 {
                    if known.0 == f32::MAX {
                        self.touched.push(run.to);
                    }
                    *known = (distance + run.length, node);
                    self.open.push(Cheapest::new(known.0, run.to));
                }
            }
        }
        self.open.clear();
        self.touched.drain(..).for_each(|node| self.tentative[node as usize].0 = f32::MAX);
        table
    }
}
