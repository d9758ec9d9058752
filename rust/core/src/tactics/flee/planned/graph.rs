//! The places an animal can run between, and how well each run can be kept up.

use super::sampling;
use super::sampling::Place;
use crate::base::math::flat;
use crate::base::steps;
use crate::world::nav::mesh::{NONE, NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use glam::Vec2;
use std::ops::Range;
use std::sync::Arc;

/// In units of the spacing. On the open grid this gives twelve directions.
const LONGEST_RUN: f32 = 1.9;
/// A run is dropped if a shorter one leaves within about 12 degrees of it.
const SAME_DIRECTION: f32 = 0.978;
const MOST_RUNS: usize = 20;
/// How far ahead a forced turn still counts for about a third, in metres.
const FORESIGHT: f32 = 40.0;
/// Turning more tightly than this, in metres, loses ground quickly to a hunter who cuts the curve.
const EASY_RADIUS: f32 = 3.0;
/// The dearest turn and the cheapest.
const ABOUT_TURN: f32 = 30.0;
const ROUNDING: f32 = 0.05;
/// In metres.
const SHORTEST_RUN: f32 = 0.05;
/// In units of the spacing.
const PATCH_RADIUS: f32 = 1.3;
/// A turn is spread over at least this many metres.
const SHORTEST_TURN_LENGTH: f32 = 1.0;
/// A turn rounds a corner if it bends within 60 degrees of towards it.
const ROUNDING_COSINE: f32 = 0.5;
/// The squared change of a unit direction that counts as an about-turn: some 114 degrees.
const ABOUT_TURN_CHANGE: f32 = 2.8;
/// How many times the value of every run is updated.
const TRAP_SWEEPS: u32 = 40;

pub(crate) struct Node {
    pub spot: NavPoint,
    pub at: Vec2,
    /// Nodes that lie close together share one, and the planner keeps one line of escape for each.
    pub patch: u32,
    /// What [`Run::trap`] is for a run, for standing here.
    pub trap: f32,
    runs: Range<u32>,
}

pub(crate) struct Run {
    pub to: u32,
    pub length: f32,
    pub direction: Vec2,
    /// The least turning that running on for ever from here takes. It is near 0 on the way into a
    /// loop or open ground, and high on the way into a corner or a dead end. This is how the
    /// planner values where it can go next, beyond the end of its search.
    pub trap: f32,
    pub is_link: bool,
}

pub(crate) struct Graph {
    pub mesh: Arc<NavMesh>,
    pub access: Access,
    pub spacing: f32,
    pub nodes: Vec<Node>,
    runs: Vec<Run>,
    index: sampling::Index,
}

impl Graph {
    pub async fn build(mesh: Arc<NavMesh>, access: Access) -> Self {
        let index = sampling::sample(&mesh, access).await;
        let node = |place: &Place| Node {
            spot: place.spot,
            at: flat(place.spot.at),
            patch: NONE,
            trap: 0.0,
            runs: 0..0,
        };
        let nodes = index.places.iter().map(node).collect();
        let mut graph = Self { mesh, access, spacing: index.spacing, nodes, runs: Vec::new(), index };
        graph.connect().await;
        graph.group_into_patches();
        graph.rate_traps().await;
        graph
    }

    #[inline]
    pub fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    pub fn runs_from(&self, node: u32) -> &[Run] {
        let range = &self.node(node).runs;
        &self.runs[range.start as usize..range.end as usize]
    }

    /// The nearest node that can be walked to in a straight line.
    pub fn node_near(&self, spot: NavPoint) -> Option<u32> {
        let mut best: Option<(u32, f32)> = None;
        self.index.for_each_near(flat(spot.at), |index| {
            let node = self.node(index);
            let distance = node.spot.at.distance_squared(spot.at);
            if best.is_none_or(|best| distance < best.1)
                && self.mesh.is_straight_walk(spot, node.spot, self.access)
            {
                best = Some((index, distance));
            }
        });
        best.map(|best| best.0)
    }

    async fn connect(&mut self) {
        let mut nearby = Vec::new();
        for from in 0..self.nodes.len() as u32 {
            steps::end_after(from as usize).await;
            let (here, first) = (self.node(from).spot, self.runs.len());
            let run_to = |to: u32, is_link| {
                let offset = self.nodes[to as usize].spot.at - here.at;
                Run {
                    to,
                    length: offset.length().max(SHORTEST_RUN),
                    direction: flat(offset).normalize_or_zero(),
                    trap: 0.0,
                    is_link,
                }
            };
            self.runs.extend(self.index.links_from(from).map(|to| run_to(to, true)));
            self.index.for_each_near(flat(here.at), |to| nearby.push(run_to(to, false)));
            nearby.retain(|run: &Run| run.to != from && run.length <= LONGEST_RUN * self.spacing);
            nearby.sort_by(|a, b| a.length.total_cmp(&b.length));
            for run in nearby.drain(..) {
                let taken = &self.runs[first..];
                let is_new =
                    |other: &Run| other.is_link || other.direction.dot(run.direction) < SAME_DIRECTION;
                if taken.len() < MOST_RUNS
                    && taken.iter().all(is_new)
                    && self.mesh.is_straight_walk(here, self.node(run.to).spot, self.access)
                {
                    self.runs.push(run);
                }
            }
            self.nodes[from as usize].runs = first as u32..self.runs.len() as u32;
        }
    }

    fn group_into_patches(&mut self) {
        for seed in 0..self.nodes.len() as u32 {
            if self.node(seed).patch != NONE {
                continue;
            }
            self.nodes[seed as usize].patch = seed;
            for run in self.node(seed).runs.clone().map(|run| &self.runs[run as usize]) {
                let node = &mut self.nodes[run.to as usize];
                if node.patch == NONE && run.length <= self.spacing * PATCH_RADIUS {
                    node.patch = seed;
                }
            }
        }
    }

    /// The ground lost by going on from one run to the next. Round a corner it is next to
    /// nothing, since the hunter has to go round it too.
    fn turn_cost(&self, arriving: &Run, leaving: &Run) -> f32 {
        let change = leaving.direction - arriving.direction;
        let length = ((arriving.length + leaving.length) * 0.5).max(SHORTEST_TURN_LENGTH)
            * sampling::USUAL_SPACING
            / self.spacing;
        let tightness = change.length_squared() * (EASY_RADIUS / length).powi(2);
        let cost = (tightness * tightness * length / EASY_RADIUS).min(ABOUT_TURN);
        let corners = &self.index.places[arriving.to as usize].corners;
        match corners.iter().find(|corner| change.dot(corner.towards) > ROUNDING_COSINE * change.length()) {
            _ if change.length_squared() > ABOUT_TURN_CHANGE => ABOUT_TURN,
            // Circling a thin post keeps a hunter no further off than the post is wide.
            Some(corner) => cost.min(ROUNDING * (sampling::LARGE_GIRTH / corner.girth).powi(3)),
            None if arriving.is_link || leaving.is_link => cost.min(ROUNDING),
            None => cost,
        }
    }

    /// Value iteration over runs.
    async fn rate_traps(&mut self) {
        let fades: Vec<f32> = self.runs.iter().map(|run| (-run.length / FORESIGHT).exp()).collect();
        let mut onward: Vec<(u32, f32)> = Vec::new();
        let mut starts = vec![0];
        for run in &self.runs {
            steps::end_after(starts.len()).await;
            let priced = self
                .node(run.to)
                .runs
                .clone()
                .map(|next| (next, self.turn_cost(run, &self.runs[next as usize])));
            onward.extend(priced.filter(|next| next.1 < ABOUT_TURN));
            starts.push(onward.len());
        }
        let mut traps = vec![0.0f32; self.runs.len()];
        for sweep in 0..TRAP_SWEEPS {
            steps::end().await;
            for step in 0..traps.len() {
                let index = if sweep % 2 == 0 { step } else { traps.len() - 1 - step };
                let choices = &onward[starts[index]..starts[index + 1]];
                let priced =
                    choices.iter().map(|(next, turn)| turn + fades[*next as usize] * traps[*next as usize]);
                traps[index] = priced.fold(ABOUT_TURN, f32::min);
            }
        }
        let mut arrivals = vec![(0.0, 0.0f32); self.nodes.len()];
        for (run, trap) in self.runs.iter_mut().zip(traps) {
            run.trap = trap;
            arrivals[run.to as usize].0 += trap;
            arrivals[run.to as usize].1 += 1.0;
        }
        for (node, (sum, count)) in self.nodes.iter_mut().zip(arrivals) {
            node.trap = if count > 0.0 { sum / count } else { ABOUT_TURN };
        }
    }
}
