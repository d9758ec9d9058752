//! A search outward from one goal, which all who go there share.

use super::graph::{Edge, Graph};
use super::square::{SEAM, Stop};
use super::trajectory::Trajectory;
use crate::base::math::Cheapest;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::BinaryHeap;
use std::sync::Arc;

/// Costs are kept in pages of so many edges, so that a short search takes little memory.
const PAGE: usize = 256;
/// A leg is followed over no more ledges than this.
const LONGEST_LEG: usize = 256;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Then {
    Arrive,
    /// It is as near as it can get.
    StopShort,
    AskAgain,
    /// With the stop of the lift that it lands on.
    Jump(Trajectory, Option<Stop>),
}

/// The next part of a way: a walk or a ride, and what comes after that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Leg {
    pub x: f32,
    /// On a lift: where that is when the feet are at `x`.
    pub stop: Option<Stop>,
    pub then: Then,
    /// About how many metres the way goes on from there.
    pub beyond: f32,
}

impl Leg {
    pub fn boards_lift(&self) -> bool {
        matches!(self.then, Then::Jump(_, Some(_)))
    }
}

/// A ledge, and an x on it.
pub(super) type Place = (u32, f32);

pub(super) struct Search {
    pub graph: Arc<Graph>,
    pub goal: Place,
    /// From the start of each edge to the goal.
    costs: Vec<Option<Box<[f32; PAGE]>>>,
    open: BinaryHeap<Cheapest>,
    pub settled: u32,
    pub idle_ticks: u32,
}

impl Search {
    pub fn new(graph: Arc<Graph>, goal: Place) -> Self {
        let costs = vec![None; graph.edges.len().div_ceil(PAGE)];
        let mut search = Self { graph, goal, costs, open: BinaryHeap::new(), settled: 0, idle_ticks: 0 };
        search.spread(goal, 0.0);
        search
    }

    pub fn goal_point(&self) -> Vec2 {
        self.graph.layout.node(self.goal.0).ledge.at(self.goal.1)
    }

    fn cost(&self, edge: u32) -> f32 {
        self.costs[edge as usize / PAGE].as_ref().map_or(f32::INFINITY, |page| page[edge as usize % PAGE])
    }

    /// To the edges that end on a ledge, from a place on it that has this cost.
    fn spread(&mut self, (node, x): Place, cost: f32) {
        for &id in self.graph.arrivals(node) {
            let edge = self.graph.edge(id);
            let page = self.costs[id as usize / PAGE].get_or_insert_with(|| [f32::INFINITY; PAGE].into());
            let (known, cost) = (&mut page[id as usize % PAGE], cost + (edge.to_x - x).abs() + edge.cost);
            if cost < *known {
                *known = cost;
                self.open.push(Cheapest::new(cost, id));
            }
        }
    }

    /// The cost from a place so far, and the edge to leave by. At the goal there is none.
    fn best_exit(&self, (node, x): Place) -> (f32, Option<&Edge>) {
        let exits = self.graph.exits(node).map(|id| (self.cost(id), self.graph.edge(id)));
        let exits = exits.map(|(cost, edge)| (cost + (edge.from_x - x).abs(), Some(edge)));
        let stay = (if node == self.goal.0 { (self.goal.1 - x).abs() } else { f32::INFINITY }, None);
        exits.fold(stay, |best, next| if next.0 < best.0 { next } else { best })
    }

    fn has_reached(&self, place: Place) -> bool {
        self.open.peek().is_none_or(|next| self.best_exit(place).0 <= next.cost())
    }

    /// Until it has reached a place, or has settled `most` edges. Returns how many it did.
    pub fn advance(&mut self, to: Place, most: u32) -> u32 {
        let (before, mut best) = (self.settled, self.best_exit(to).0);
        while let Some(&next) =
            self.open.peek().filter(|next| next.cost() < best && self.settled - before < most)
        {
            self.open.pop();
            if next.cost() == self.cost(next.index()) {
                let Edge { source, from_x, .. } = *self.graph.edge(next.index());
                best = if source == to.0 { best.min(next.cost() + (from_x - to.1).abs()) } else { best };
                self.spread((source, from_x), next.cost());
                self.settled += 1;
            }
        }
        self.settled - before
    }

    /// `None` if it has not got there yet, or there is no way.
    pub fn leg(&self, mut place: Place) -> Option<Leg> {
        (self.has_reached(place) && self.best_exit(place).0.is_finite()).then_some(())?;
        let leg = |(node, x): Place, then: Then| Leg {
            x,
            stop: self.graph.layout.node(node).ledge.stop,
            then,
            beyond: self.best_exit((node, x)).0,
        };
        for _ in 0..LONGEST_LEG {
            let Some(edge) = self.best_exit(place).1 else { return Some(leg(self.goal, Then::AskAgain)) };
            match self.graph.jump(edge) {
                Some(jump) => {
                    return Some(leg((edge.source, edge.from_x), Then::Jump(jump.flight.clone(), jump.onto)));
                }
                None => place = (edge.dest, edge.to_x),
            }
        }
        Some(leg(place, Then::AskAgain))
    }

    /// All the edges from a place that it has reached to the goal.
    pub fn way(&self, place: Place) -> impl Iterator<Item = &Edge> {
        std::iter::successors(self.best_exit(place).1, |edge| self.best_exit((edge.dest, edge.to_x)).1)
            .take(self.graph.edges.len())
    }

    /// For a place on a graph that may be later than its own.
    pub fn own_place(&self, graph: &Arc<Graph>, (node, x): Place) -> Option<Place> {
        let ledge = graph.layout.node(node).ledge;
        let old = || self.graph.layout.node_at(ledge.nearest(x), [SEAM; 2], ledge.stop);
        Some((if Arc::ptr_eq(graph, &self.graph) { node } else { old()? }, x))
    }

    pub fn has_yet_to_reach(&self, graph: &Arc<Graph>, place: Place) -> bool {
        self.own_place(graph, place).is_some_and(|place| !self.has_reached(place))
    }

    /// As [`Self::leg`], for such a place. It is `None` too if its jump is not in that graph.
    pub fn leg_on(&self, graph: &Arc<Graph>, (node, x): Place) -> Option<Leg> {
        let leg = self.leg(self.own_place(graph, (node, x))?)?;
        if Arc::ptr_eq(graph, &self.graph) {
            return Some(leg);
        }
        let Then::Jump(flight, _) = &leg.then else { return None };
        let source = graph.layout.node_at(flight.from, [SEAM; 2], leg.stop)?;
        let is_near = leg.stop.is_some() || graph.layout.node(source).run == graph.layout.node(node).run;
        let mut jumps = graph.exits(source).filter_map(|id| graph.jump(graph.edge(id)));
        (is_near && jumps.any(|jump| jump.flight == *flight)).then_some(leg)
    }
}
