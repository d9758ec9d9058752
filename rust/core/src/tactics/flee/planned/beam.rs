//! Plays the chase forward along many lines of escape, and keeps the best.
//!
//! A line is judged by how near the hunters come along it and by the trap that it ends in. Since
//! the hunters are played too, a wide circle beats a far corner, and a dash past a hunter is
//! found while there is still room for it. Time is counted in metres of the animal's run.

use super::distances::Distances;
use super::graph::Graph;
use super::hunter::{Habits, Hunter, Move};
use crate::base::math::flat;
use crate::rules::targeting::MOST_THREATS;
use crate::world::nav::mesh::{NONE, NavPoint};
use glam::Vec2;

/// What happens this many metres into the escape counts for about a third.
const HORIZON: f32 = 45.0;
/// The end of a line stands for this many more metres at its last gap.
const AFTERMATH: f32 = 10.0;
/// The weights in a line's score of the trap that it ends in, and of a hunter who is sure to catch up.
const TRAP_WEIGHT: f32 = 6.0;
const DOOM_WEIGHT: f32 = 80.0;
/// From a hunter with this share of its speed it can only gain time, so a trap weighs half.
const OUTRUNNING_PACE: f32 = 1.05;
/// What keeps an animal from dithering: a price on turning, higher at the first move, and a
/// discount for keeping to the last plan.
const TURN_COST: f32 = 0.15;
const FIRST_TURN_COST: f32 = 0.3;
const LOYALTY_DISCOUNT: f32 = 0.9;
/// In units of the graph's spacing.
const LAYER_LENGTH: f32 = 1.3;
/// Beyond a gap of this many metres a hunter is no danger.
const FAR: f32 = 16.0;
/// What a metre of running costs, so that an animal that is safe stands still.
const EFFORT: f32 = 0.002;
/// Lines that end in one layer can come from at most this many layers back.
const OPEN_LAYERS: usize = 4;
/// A hunter above this share of the animal's speed is taken to gain on it.
const GAINING_PACE: f32 = 0.95;
/// The layers that are searched whatever the budget.
const LEAST_DEPTH: u32 = 3;
/// The danger of a move is judged at no more than this beyond its narrowest gap, in metres.
const GAP_ALLOWANCE: f32 = 0.3;
/// A first move keeps to the last plan if it goes to one of this many of its nodes.
const FIRST_LOYAL_NODES: usize = 2;
/// After its first move, a line turns by no more than about 150 degrees.
const SHARPEST_TURN_COSINE: f32 = -0.85;
/// In metres.
const SHORTEST_FIRST_MOVE: f32 = 0.15;
/// From this near to a node its runs need no check, and from this near its links, in metres.
const AT_NODE: f32 = 0.3;
const AT_LINK: f32 = 1.0;

/// The lines kept in each layer, and the layers searched.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    width: usize,
    depth: u32,
}

impl Effort {
    /// About 40 m of running.
    pub const FULL: Self = Self { width: 16, depth: 18 };
    /// For when more animals want a plan than full ones can be made for: one in danger, and any other.
    pub const BRIEF: Self = Self { width: 6, depth: 10 };
    pub const GLANCE: Self = Self { width: 3, depth: 6 };
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub node: u32,
    pub parent: u32,
    pub length: f32,
    /// The narrowest gap on its last move.
    pub gap: f32,
    pub waited: bool,
    at: Vec2,
    direction: Vec2,
    /// How sharply it turns away from the animal's heading at first, from 0 to 4.
    swerve: f32,
    cost: f32,
    score: f32,
    /// How much what happens from here on still counts.
    weight: f32,
    /// Its place along the last plan, for as long as it keeps to that.
    loyalty: u32,
    hunters: [Hunter; MOST_THREATS],
}

impl Line {
    pub fn first_hunter(&self) -> Vec2 {
        self.hunters[0].at
    }
}

pub(super) struct Chase<'a> {
    pub spot: NavPoint,
    pub node: u32,
    pub heading: Vec2,
    pub hunters: &'a [(Hunter, Habits)],
    pub last_plan: &'a [u32],
    pub effort: Effort,
}

#[derive(Clone, Copy)]
struct Offer {
    parent: u32,
    step: Move,
    swerve: f32,
    cost: f32,
    score: f32,
    gap: f32,
    loyalty: u32,
}

#[derive(Default)]
pub(super) struct Beam {
    pub lines: Vec<Line>,
    offers: [Vec<Offer>; OPEN_LAYERS],
    /// For each patch and open layer, the layer's serial number and the best offer's place.
    best_in_patch: Vec<[(u32, u32); OPEN_LAYERS]>,
    layer: u32,
    caught: Option<Offer>,
    /// Moves weighed since the caller last reset it.
    pub work: u32,
}

pub(super) struct Outcome {
    /// The end of the best line, in `lines`.
    pub line: u32,
    /// Every line ends in a catch.
    pub is_doomed: bool,
    /// The search ran out of budget before its horizon.
    pub is_hasty: bool,
}

#[inline]
fn danger(gap: f32) -> f32 {
    (1.0 / (gap.max(0.0) + 1.0).powi(2) - 1.0 / (FAR * FAR)).max(0.0)
}

/// Ground lost to a hunter who is as fast is never won back, so every metre of the gap counts.
#[inline]
fn doom(gap: f32, habits: &Habits) -> f32 {
    let closing = (habits.pace - GAINING_PACE).max(0.0) * HORIZON;
    DOOM_WEIGHT * closing / (closing + gap.max(0.01))
}

impl Beam {
    /// `costs` prices a metre at a node, given how far into the escape it is.
    pub fn search(
        &mut self,
        chase: &Chase,
        graph: &Graph,
        distances: &mut Distances,
        most_tables: u32,
        costs: &mut dyn FnMut(u32, f32) -> f32,
    ) -> Outcome {
        self.best_in_patch.resize(graph.nodes.len(), [(0, 0); OPEN_LAYERS]);
        self.offers.iter_mut().for_each(Vec::clear);
        self.lines.clear();
        self.layer = self.layer.wrapping_add(OPEN_LAYERS as u32);
        self.caught = None;
        let mut hunters = [Hunter::default(); MOST_THREATS];
        hunters.iter_mut().zip(chase.hunters).for_each(|(own, given)| *own = given.0);
        let (at, direction) = (flat(chase.spot.at), chase.heading);
        let (node, parent, gap) = (chase.node, NONE, f32::MAX);
        self.lines.push(Line {
            node,
            parent,
            length: 0.0,
            gap,
            waited: false,
            at,
            direction,
            swerve: 0.0,
            cost: 0.0,
            score: 0.0,
            weight: 1.0,
            loyalty: 0,
            hunters,
        });
        let first_layer = self.layer;
        self.offer_moves(0, first_layer, chase, graph, distances);

        let mut best = None;
        let mut is_hasty = false;
        for depth in 1..=chase.effort.depth {
            self.layer = self.layer.wrapping_add(1);
            let first = self.lines.len() as u32;
            self.adopt_best_offers(chase, graph, distances, costs);
            let adopted = first..self.lines.len() as u32;
            is_hasty = distances.built > most_tables && depth >= LEAST_DEPTH;
            if depth == chase.effort.depth || is_hasty {
                // Offers for later layers have outlived this one, so they count as well.
                for _ in 1..OPEN_LAYERS {
                    self.layer = self.layer.wrapping_add(1);
                    if self.lines.len() as u32 == first {
                        self.adopt_best_offers(chase, graph, distances, costs);
                    }
                }
                let score = |index: &u32| self.lines[*index as usize].score;
                best = (first..self.lines.len() as u32).min_by(|a, b| score(a).total_cmp(&score(b)));
                break;
            }
            adopted.for_each(|line| self.offer_moves(line, first_layer, chase, graph, distances));
        }
        let line = best
            .or_else(|| self.caught.map(|offer| self.adopt(&offer, chase, graph, distances)))
            .unwrap_or(0);
        Outcome { line, is_doomed: best.is_none(), is_hasty }
    }

    fn adopt_best_offers(
        &mut self,
        chase: &Chase,
        graph: &Graph,
        distances: &mut Distances,
        costs: &mut dyn FnMut(u32, f32) -> f32,
    ) {
        let mut offers = std::mem::take(&mut self.offers[self.layer as usize % OPEN_LAYERS]);
        if offers.len() > chase.effort.width {
            let rank = |offer: &Offer| if offer.loyalty == NONE { offer.score } else { -1.0 };
            offers.select_nth_unstable_by(chase.effort.width, |a, b| rank(a).total_cmp(&rank(b)));
        }
        for offer in offers.drain(..).take(chase.effort.width) {
            let index = self.adopt(&offer, chase, graph, distances);
            let line = &mut self.lines[index as usize];
            let price = costs(line.node, line.length) * line.weight;
            line.cost += price * offer.step.length;
            line.score += price * AFTERMATH;
        }
        self.offers[self.layer as usize % OPEN_LAYERS] = offers;
    }

    fn adopt(&mut self, offer: &Offer, chase: &Chase, graph: &Graph, distances: &mut Distances) -> u32 {
        let (parent, step) = (&self.lines[offer.parent as usize], &offer.step);
        let mut line = Line {
            node: step.node,
            parent: offer.parent,
            length: parent.length + step.length,
            gap: offer.gap,
            waited: step.from == step.to,
            at: step.to,
            direction: (step.to - step.from).normalize_or_zero(),
            swerve: offer.swerve,
            cost: offer.cost,
            score: offer.score,
            weight: parent.weight / (1.0 + step.length / HORIZON),
            loyalty: offer.loyalty,
            hunters: parent.hunters,
        };
        for (hunter, (_, habits)) in line.hunters.iter_mut().zip(chase.hunters) {
            hunter.chase(habits, step, distances, graph);
        }
        self.lines.push(line);
        self.lines.len() as u32 - 1
    }

    fn offer_moves(
        &mut self,
        index: u32,
        first_layer: u32,
        chase: &Chase,
        graph: &Graph,
        distances: &mut Distances,
    ) {
        let line = self.lines[index as usize];
        let hunters = &line.hunters[..chase.hunters.len()];
        hunters.iter().for_each(|hunter| distances.prepare(graph, hunter.node));
        let layer_length = graph.spacing * LAYER_LENGTH;
        let is_outrun = chase.hunters.iter().any(|(_, habits)| habits.pace > OUTRUNNING_PACE);
        let trap_weight = if is_outrun { TRAP_WEIGHT * 0.5 } else { TRAP_WEIGHT };
        let mut offer = |step: Move, direction: Vec2, trap: f32| {
            let (mut least, mut during, mut after) = (f32::MAX, 0.0, 0.0);
            for (hunter, (_, habits)) in hunters.iter().zip(chase.hunters) {
                let Some(table) = distances.table(hunter.node) else { continue };
                let gap = hunter.gap_during(habits, &step, table, graph);
                (least, during, after) = (
                    least.min(gap.least),
                    during + danger(gap.least.midpoint(gap.last).min(gap.least + GAP_ALLOWANCE)),
                    after + danger(gap.last) * AFTERMATH + doom(gap.last, habits),
                );
            }
            let moves = direction != Vec2::ZERO;
            let bend = (direction - line.direction).length_squared();
            let (swerve, turn) =
                if index == 0 { (bend, bend * FIRST_TURN_COST) } else { (line.swerve, bend * TURN_COST) };
            let cost = line.cost + line.weight * (step.length * (during + EFFORT * f32::from(moves)) + turn);
            let weight = line.weight / (1.0 + step.length / HORIZON);
            let ahead = chase.last_plan.get(line.loyalty as usize..).unwrap_or_default();
            let place = ahead
                .iter()
                .take(if index == 0 { FIRST_LOYAL_NODES } else { 1 })
                .position(|node| *node == step.node)
                .filter(|_| moves);
            let loyalty = place.map_or(NONE, |place| line.loyalty + place as u32 + 1);
            let cost = if loyalty == NONE { cost } else { line.cost + (cost - line.cost) * LOYALTY_DISCOUNT };
            let score = cost + weight * (after + trap * trap_weight);
            let offer = Offer { parent: index, step, swerve, cost, score, gap: least, loyalty };
            if least <= 0.0 {
                let time_left =
                    |(hunter, (_, habits)): (&Hunter, &(Hunter, Habits))| hunter.time_to_catch(habits, &step);
                let time = line.length
                    + hunters.iter().zip(chase.hunters).map(time_left).fold(step.length, f32::min);
                // The later catch is better, unless it gains too little to be worth turning round for.
                let score = swerve - time;
                self.caught =
                    self.caught.filter(|best| best.score <= score).or(Some(Offer { score, ..offer }));
                return;
            }
            let layers_on = ((line.length + step.length) / layer_length) as u32;
            self.file(offer, layers_on.saturating_sub(self.layer.wrapping_sub(first_layer)), graph);
        };

        offer(
            Move { from: line.at, to: line.at, node: line.node, length: layer_length },
            Vec2::ZERO,
            graph.node(line.node).trap,
        );
        let runs = graph.runs_from(line.node);
        if index != 0 {
            // Jinking on the spot would fool only the model of the hunter.
            for run in runs.iter().filter(|run| run.direction.dot(line.direction) > SHARPEST_TURN_COSINE) {
                offer(
                    Move { from: line.at, to: graph.node(run.to).at, node: run.to, length: run.length },
                    run.direction,
                    run.trap,
                );
            }
            return;
        }
        // The animal stands between nodes, so its first move is measured from where it is.
        let own = (line.node, graph.node(line.node).trap, false);
        for (node, trap, is_link) in runs.iter().map(|run| (run.to, run.trap, run.is_link)).chain([own]) {
            let to = graph.node(node);
            let length = chase.spot.at.distance(to.spot.at);
            let off_node = line.at.distance(graph.node(line.node).at);
            let in_view = || graph.mesh.is_straight_walk(chase.spot, to.spot, graph.access);
            if length > SHORTEST_FIRST_MOVE
                && (off_node <= AT_NODE || if is_link { off_node < AT_LINK } else { in_view() })
            {
                offer(
                    Move { from: line.at, to: to.at, node, length },
                    (to.at - line.at).normalize_or_zero(),
                    trap,
                );
            }
        }
    }

    /// Keeps an offer if it is the best yet in its patch and layer.
    #[inline]
    fn file(&mut self, offer: Offer, layers_on: u32, graph: &Graph) {
        self.work += 1;
        let layer = self.layer.wrapping_add(layers_on.clamp(1, OPEN_LAYERS as u32 - 1));
        let offers = &mut self.offers[layer as usize % OPEN_LAYERS];
        let slot =
            &mut self.best_in_patch[graph.node(offer.step.node).patch as usize][layer as usize % OPEN_LAYERS];
        if offer.loyalty != NONE {
            offers.push(offer);
        } else if let Some(rival) = offers.get_mut(slot.1 as usize).filter(|_| slot.0 == layer) {
            if offer.score < rival.score {
                *rival = offer;
            }
        } else {
            *slot = (layer, offers.len() as u32);
            offers.push(offer);
        }
    }
}
