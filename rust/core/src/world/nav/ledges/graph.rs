//! The ledges of a level and all ways between them, as they are at one moment.

use super::climber::Climber;
use super::jumps::Jump;
use super::layout::Layout;
use super::square::SEAM;
use crate::world::nav::plan::Rect;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

// Costs, in metres of walking.
const SEAM_COST: f32 = 0.01;
const JUMP_COST: f32 = 0.75;
/// The flight counts twice too, since it is harder to tell where a lift will be after a long one.
const BOARDING_COST: f32 = 8.0;
/// For each metre. A ride is cheaper than any walk, or a rider might get off to go back to where it got on.
const RIDING_COST: f32 = 0.3;

/// A walk onto the next ledge, a ride to the next stop, or a jump.
pub(super) struct Edge {
    pub source: u32,
    pub dest: u32,
    pub from_x: f32,
    pub to_x: f32,
    pub cost: f32,
    /// The place of its square, and its own place there.
    jump: Option<[u32; 2]>,
}

pub(super) struct Graph {
    pub climber: Climber,
    pub layout: Layout,
    /// For each square.
    pub jumps: Vec<Arc<[Jump]>>,
    /// In the order of their sources.
    pub edges: Vec<Edge>,
    first_exits: Vec<u32>,
    /// The edges in the order of their destinations.
    arrivals: Vec<u32>,
    first_arrivals: Vec<u32>,
    /// The ledges of each lift.
    pub stops: FxHashMap<u64, Vec<u32>>,
    /// For each run. Within an island there is a way from anywhere to anywhere.
    islands: Vec<u32>,
    pub island_bounds: Vec<Rect>,
    /// In rising order: an island, and one that leads to it.
    feeders: Vec<[u32; 2]>,
}

impl Graph {
    pub fn new(climber: Climber, layout: Layout, jumps: Vec<Arc<[Jump]>>) -> Self {
        let stops = stops(&layout);
        let mut edges = Vec::from_iter(walks(&layout));
        edges.extend(rides(&layout, &stops));
        edges.extend(leaps(&layout, &jumps, &climber));
        edges.sort_by_key(|edge| edge.source);
        let mut arrivals = Vec::from_iter(0..edges.len() as u32);
        arrivals.sort_by_key(|edge| edges[*edge as usize].dest);
        let first_exits = starts(layout.nodes.len(), edges.iter().map(|edge| edge.source));
        let first_arrivals = starts(layout.nodes.len(), edges.iter().map(|edge| edge.dest));
        let (islands, island_bounds, feeders) = Default::default();
        let mut graph = Self {
            climber,
            layout,
            jumps,
            edges,
            first_exits,
            arrivals,
            first_arrivals,
            stops,
            islands,
            island_bounds,
            feeders,
        };
        graph.find_islands();
        graph
    }

    fn find_islands(&mut self) {
        let links =
            self.edges.iter().map(|it| (self.layout.node(it.source).run, self.layout.node(it.dest).run));
        let mut runs = DiGraph::<(), ()>::with_capacity(self.layout.runs.len(), self.edges.len());
        self.layout.runs.iter().for_each(|_| _ = runs.add_node(()));
        runs.extend_with_edges(links.filter(|(from, to)| from != to));
        let islands = kosaraju_scc(&runs);
        (self.islands, self.island_bounds) =
            (vec![0; self.layout.runs.len()], vec![Rect::EMPTY; islands.len()]);
        for (island, runs) in (0..).zip(islands) {
            runs.into_iter().for_each(|run| self.islands[run.index()] = island);
        }
        for node in &self.layout.nodes {
            let bounds = &mut self.island_bounds[self.islands[node.run as usize] as usize];
            *bounds = bounds.union(node.ledge.bounds());
        }
        let pairs = self.edges.iter().map(|edge| [edge.dest, edge.source].map(|node| self.island_of(node)));
        self.feeders = pairs.filter(|[to, from]| to != from).collect();
        self.feeders.sort_unstable();
        self.feeders.dedup();
    }

    pub fn island_of(&self, node: u32) -> u32 {
        self.islands[self.layout.node(node).run as usize]
    }

    /// All that have a way to an island.
    pub fn islands_before(&self, island: u32) -> FxHashSet<u32> {
        let (mut found, mut open) = (FxHashSet::from_iter([island]), vec![island]);
        while let Some(island) = open.pop() {
            let later = &self.feeders[self.feeders.partition_point(|pair| pair[0] < island)..];
            let feeders = later.iter().take_while(|pair| pair[0] == island).map(|pair| pair[1]);
            open.extend(feeders.filter(|feeder| found.insert(*feeder)));
        }
        found
    }

    pub fn exits(&self, node: u32) -> Range<u32> {
        self.first_exits[node as usize]..self.first_exits[node as usize + 1]
    }

    pub fn arrivals(&self, node: u32) -> &[u32] {
        &self.arrivals
            [self.first_arrivals[node as usize] as usize..self.first_arrivals[node as usize + 1] as usize]
    }

    pub fn edge(&self, id: u32) -> &Edge {
        &self.edges[id as usize]
    }

    pub fn jump(&self, edge: &Edge) -> Option<&Jump> {
        edge.jump.map(|[square, index]| &self.jumps[square as usize][index as usize])
    }
}

/// Where the entries of each node start, in a list that is in their order, and where that ends.
fn starts(nodes: usize, entries: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut starts = vec![0; nodes + 1];
    entries.for_each(|node| starts[node as usize + 1] += 1);
    (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
    starts
}

fn stops(layout: &Layout) -> FxHashMap<u64, Vec<u32>> {
    let mut stops = FxHashMap::<u64, Vec<u32>>::default();
    for (id, node) in (0..).zip(&layout.nodes) {
        node.ledge.stop.into_iter().for_each(|stop| stops.entry(stop.lift).or_default().push(id));
    }
    stops.values_mut().for_each(|ids| ids.sort_by_key(|id| layout.node(*id).ledge.stop.map(|it| it.number)));
    stops
}

fn walks(layout: &Layout) -> impl Iterator<Item = Edge> {
    (0..).zip(&layout.nodes).flat_map(|(source, node)| {
        let ends = node.next.into_iter().zip([node.ledge.left.x, node.ledge.right.x]);
        ends.filter_map(move |(dest, x)| {
            Some(Edge { source, dest: dest?, from_x: x, to_x: x, cost: SEAM_COST, jump: None })
        })
    })
}

fn rides(layout: &Layout, stops: &FxHashMap<u64, Vec<u32>>) -> impl Iterator<Item = Edge> {
    let pairs = stops.values().flat_map(|ids| ids.windows(2)).flat_map(|it| [[it[0], it[1]], [it[1], it[0]]]);
    pairs.map(|[source, dest]| {
        let [from, to] = [source, dest].map(|id| layout.node(id).ledge).map(|it| it.left.midpoint(it.right));
        Edge {
            source,
            dest,
            from_x: from.x,
            to_x: to.x,
            cost: from.distance(to) * RIDING_COST + SEAM_COST,
            jump: None,
        }
    })
}

fn leaps(layout: &Layout, jumps: &[Arc<[Jump]>], climber: &Climber) -> impl Iterator<Item = Edge> {
    (0..).zip(layout.squares.iter().zip(jumps)).flat_map(move |(square, (entry, jumps))| {
        (0..).zip(jumps.iter()).filter_map(move |(index, Jump { ledge, flight, onto })| {
            let length = flight.from.distance(flight.to).max(flight.duration * climber.agility.pace);
            Some(Edge {
                source: entry.first_node + ledge,
                dest: layout.node_at(flight.to, [SEAM; 2], *onto)?,
                from_x: flight.from.x,
                to_x: flight.to.x,
                cost: length + if onto.is_some() { BOARDING_COST + length } else { JUMP_COST },
                jump: Some([square, index]),
            })
        })
    })
}
