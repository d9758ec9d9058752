//! Where to run from a threat, without passing it.

use super::platforms::{Platforms, Standing};
use crate::base::math::Cheapest;
use glam::Vec2;
use rustc_hash::FxHashSet;
use std::collections::BinaryHeap;

/// So many ledges are looked at.
const MOST_LEDGES: usize = 64;
/// It neither walks towards a threat nor lands within this many metres of it.
const BERTH: f32 = 1.5;
/// A metre of the way costs this many metres of distance from the threat.
const COST_SHARE: f32 = 0.1;

impl Platforms {
    /// The feet that are furthest from the threat's, up to `enough` metres.
    pub(super) fn refuge(&self, from: Standing, threat: Vec2, enough: f32) -> Vec2 {
        let (graph, Some(start)) = (&self.graph, self.place_of(from)) else { return from.feet };
        let passes_threat = |from: Vec2, to: Vec2| {
            let is_towards = (threat.x - from.x) * (to.x - from.x) > 0.0;
            is_towards
                && (threat.y - from.y).abs() < BERTH
                && (threat.x - from.x).abs() < (to.x - from.x).abs() + BERTH
        };
        let score = |feet: Vec2, cost: f32| feet.distance(threat).min(enough) - cost * COST_SHARE;
        let (mut places, mut open) = (vec![start], BinaryHeap::from([Cheapest::new(0.0, 0)]));
        let (mut seen, mut best) = (FxHashSet::default(), (score(from.feet, 0.0), from.feet));
        while let Some(next) = open.pop().filter(|_| seen.len() < MOST_LEDGES) {
            let (node, x) = places[next.index() as usize];
            if !seen.insert(node) {
                continue;
            }
            let (ledge, here) = (graph.layout.node(node).ledge, self.on_ledge(node, x));
            let floor = self.span_of(here.ground, true);
            let ends = [ledge.left.x, ledge.right.x].map(|end| ledge.nearest(floor.nearest(end)));
            for end in ends.into_iter().filter(|end| ledge.stop.is_none() && !passes_threat(here.feet, *end))
            {
                let score = score(end, next.cost() + (end.x - x).abs());
                best = if score > best.0 { (score, end) } else { best };
            }
            for edge in graph.exits(node).map(|id| graph.edge(id)) {
                let (start, end) = (ledge.nearest(edge.from_x), self.on_ledge(edge.dest, edge.to_x).feet);
                let lands_near = graph.jump(edge).is_some() && end.distance(threat) < BERTH;
                if graph.island_of(edge.dest) == graph.island_of(node)
                    && !passes_threat(here.feet, start)
                    && !lands_near
                {
                    open.push(Cheapest::new(
                        next.cost() + (edge.from_x - x).abs() + edge.cost,
                        places.len() as u32,
                    ));
                    places.push((edge.dest, edge.to_x));
                }
            }
        }
        best.1
    }
}
