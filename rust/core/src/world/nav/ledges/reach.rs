//! Everywhere that a jump from one ledge can get to.
//!
//! The space round the ledge is cut into level slices, each with its free rooms. The height of a jump fixes when the
//! feet are in which slice, so the places that they can have steered to are a few spans, which are carried from slice
//! to slice. One sweep thus stands for all takeoffs and all ways of steering.

use super::climber::{Climber, TOLERANCE};
use super::layout::{Layout, Node};
use super::solid::{SKIN, Solid, span_between_heights};
use super::span::Span;
use super::square::SEAM;
use super::trajectory::Trajectory;
use crate::world::nav::plan::Rect;
use glam::Vec2;
use std::ops::Range;

/// A slope is cut into slices of this many metres.
const SLOPE_SLICE: f32 = 0.25;
/// The heights that are tried are at least this many metres apart, and are no more than so many. So many of the lowest
/// ceilings are tried too.
const APEX_STEP: f32 = 0.45;
const MOST_APEX_STEPS: f32 = 6.0;
const MOST_CEILINGS: usize = 4;

/// Where a jump may start: a level ledge, or one point of a slope.
#[derive(Clone, Copy)]
pub(super) struct Takeoff {
    pub span: Span,
    pub y: f32,
}

impl Takeoff {
    pub fn window(&self, climber: &Climber) -> Rect {
        let Rect { min, max } = climber.range();
        Rect { min: Vec2::new(self.span.left, self.y) + min, max: Vec2::new(self.span.right, self.y) + max }
    }
}

/// From one height down to the next.
struct Slice {
    top: f32,
    rooms: Vec<Span>,
    /// The parts of ledges that are in it.
    ledges: Vec<(u32, Span)>,
}

pub(super) struct Space<'a> {
    layout: &'a Layout,
    climber: &'a Climber,
    takeoff: Takeoff,
    slices: Vec<Slice>,
    /// The slice whose top is the takeoff.
    start: usize,
    /// The slices whose tops are tried as that of a jump, the lowest first.
    pub apexes: Vec<usize>,
}

impl<'a> Space<'a> {
    pub fn new(takeoff: Takeoff, nodes: &[(u32, &Node)], layout: &'a Layout, climber: &'a Climber) -> Self {
        let window = takeoff.window(climber);
        let all = layout.squares_in(window).flat_map(|it| it.square.solids.iter().chain(&it.square.doorways));
        let solids: Vec<_> = all.filter(|solid| solid.bounds.overlaps(window)).collect();
        let apexes = apexes(takeoff.y, &solids, climber.highest_apex());
        let tops = heights(window, &solids, nodes, &apexes);
        let slice_at = |y: f32| tops.partition_point(|top| *top <= y + SKIN).saturating_sub(1);
        // It may jump higher than its highest ledge, but not over anything that is higher.
        let highest = takeoff.y - climber.agility.rise - TOLERANCE;
        let slice = |(index, &top): (usize, &f32)| {
            let bottom = tops.get(index + 1).copied().unwrap_or(top).max(highest);
            let mut rooms = vec![Span { left: window.min.x, right: window.max.x }];
            solids.iter().filter_map(|it| it.span(top, bottom)).for_each(|span| span.remove_from(&mut rooms));
            Slice { top, rooms, ledges: Vec::new() }
        };
        let mut slices: Vec<_> = tops.iter().enumerate().map(slice).collect();
        for (id, Node { ledge, .. }) in nodes {
            let Rect { min, max } = ledge.bounds();
            for index in slice_at(min.y)..=slice_at(max.y) {
                let (top, bottom) = (tops[index], tops.get(index + 1).copied().unwrap_or(tops[index]));
                let part = match ledge.is_level() {
                    true => Some(ledge.span()),
                    false => span_between_heights([ledge.left, ledge.right], top, bottom),
                };
                slices[index].ledges.extend(part.map(|span| (*id, span)));
            }
        }
        let mut apexes: Vec<_> = apexes.into_iter().map(slice_at).collect();
        apexes.sort_unstable_by(|a, b| b.cmp(a));
        apexes.dedup();
        Self { layout, climber, takeoff, start: slice_at(takeoff.y), slices, apexes }
    }

    pub fn sweep(&self, apex: usize, sweep: &mut Sweep) {
        let Self { slices, start, climber, .. } = self;
        let from_apex = |slice: usize| climber.time_to_fall(slices[slice].top - slices[apex].top);
        let (rising_time, speed) = (from_apex(*start), climber.top_air_speed());
        sweep.start(self.takeoff, slices[*start].top - slices[apex].top);
        for index in (apex..*start).rev() {
            sweep.cross(&slices[index].rooms, rising_time - from_apex(index), speed);
        }
        for index in apex..slices.len() - 1 {
            if sweep.reach.is_empty() {
                return;
            }
            sweep.cross(&slices[index].rooms, rising_time + from_apex(index + 1), speed);
            sweep.land_on(&slices[index + 1].ledges, self.layout);
        }
    }
}

/// The heights of the tops of the jumps that are tried.
fn apexes(y: f32, solids: &[&Solid], highest: f32) -> Vec<f32> {
    let steps = (highest / APEX_STEP).floor().clamp(1.0, MOST_APEX_STEPS);
    let ceilings = solids.iter().map(|solid| solid.bounds.max.y);
    let mut ceilings: Vec<_> = ceilings.filter(|ceiling| (y - highest..y - SEAM).contains(ceiling)).collect();
    ceilings.sort_by(|a, b| b.total_cmp(a));
    ceilings.dedup_by(|a, b| *b - *a <= SKIN);
    ceilings.truncate(MOST_CEILINGS);
    ceilings.extend((0..=steps as u8).map(|step| y - highest * f32::from(step) / steps));
    ceilings
}

/// Those at which anything changes, from the top down.
fn heights(window: Rect, solids: &[&Solid], nodes: &[(u32, &Node)], apexes: &[f32]) -> Vec<f32> {
    let solids = solids.iter().map(|solid| (solid.bounds, solid.is_box()));
    let ledges = nodes.iter().map(|(_, node)| (node.ledge.bounds(), node.ledge.is_level()));
    let mut heights = [apexes, &[window.max.y]].concat();
    for (Rect { min, max }, is_level) in solids.chain(ledges) {
        heights.extend([min.y, max.y].into_iter().filter(|y| (window.min.y..window.max.y).contains(y)));
        if !is_level {
            let [first, last] = [min.y.max(window.min.y), max.y.min(window.max.y)].map(|y| y / SLOPE_SLICE);
            heights.extend((first.ceil() as i32..=last.floor() as i32).map(|step| step as f32 * SLOPE_SLICE));
        }
    }
    heights.sort_unstable_by(f32::total_cmp);
    heights.dedup_by(|next, last| *next - *last <= SKIN);
    heights
}

/// Where the feet can be as they enter one room of a slice.
struct Entry {
    room: Span,
    span: Span,
}

/// The crossing of one slice.
struct Stage {
    ends_at: f32,
    entries: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub node: u32,
    pub span: Span,
    stages: usize,
}

/// The jumps of one height. It is used again for its buffers.
#[derive(Default)]
pub(super) struct Sweep {
    pub landings: Vec<Landing>,
    pub height: f32,
    reach: Vec<Span>,
    stages: Vec<Stage>,
    entries: Vec<Entry>,
}

impl Sweep {
    fn start(&mut self, takeoff: Takeoff, height: f32) {
        self.landings.clear();
        self.stages.clear();
        self.entries.clear();
        self.reach.clear();
        self.reach.push(takeoff.span.grown(SKIN * 2.0));
        self.height = height;
    }

    fn cross(&mut self, rooms: &[Span], ends_at: f32, speed: f32) {
        let (first, time) = (self.entries.len(), ends_at - self.stages.last().map_or(0.0, |it| it.ends_at));
        for span in self.reach.drain(..) {
            self.entries.extend(
                rooms.iter().filter_map(|room| Some(Entry { room: *room, span: room.overlap(span)? })),
            );
        }
        let exits =
            self.entries[first..].iter().filter_map(|it| it.span.grown(speed * time).overlap(it.room));
        for exit in exits {
            match self.reach.last_mut() {
                Some(last) if last.right >= exit.left => *last = last.union(exit),
                _ => self.reach.push(exit),
            }
        }
        self.stages.push(Stage { ends_at, entries: first..self.entries.len() });
    }

    /// A lift may be elsewhere, so its stop catches nobody.
    fn land_on(&mut self, ledges: &[(u32, Span)], layout: &Layout) {
        for &(node, span) in ledges {
            let (parts, stages) =
                (self.reach.iter().filter_map(|reach| reach.overlap(span)), self.stages.len());
            self.landings.extend(parts.map(|span| Landing { node, span, stages }));
        }
        for (_, span) in ledges.iter().filter(|(node, _)| layout.node(*node).ledge.stop.is_none()) {
            span.grown(SEAM * 0.5).remove_from(&mut self.reach);
        }
    }

    /// The gates that lead to this x of a landing.
    pub fn corridor(&self, landing: &Landing, mut x: f32) -> Corridor {
        let stages = &self.stages[..landing.stages];
        let mut gates = vec![(0.0, Span::at(x)); stages.len() + 1];
        for (index, stage) in stages.iter().enumerate().rev() {
            let entries = &self.entries[stage.entries.clone()];
            let misfit = |entry: &Entry| entry.room.distance(x) * 1e3 + entry.span.distance(x);
            let entry = entries.iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
            (gates[index + 1].0, gates[index].1) = (stage.ends_at, entry.map_or(Span::at(x), |it| it.span));
            x = gates[index].1.nearest(x);
        }
        Corridor { gates, nearest_takeoff: x }
    }
}

pub(super) struct Corridor {
    /// Each time, with where the feet must be then.
    gates: Vec<(f32, Span)>,
    pub nearest_takeoff: f32,
}

impl Corridor {
    pub fn takeoffs(&self) -> Span {
        self.gates[0].1
    }

    /// Bends a straight flight as a taut string through the gates would be, which steers it no faster than it has to.
    pub fn steer(&self, mut flight: Trajectory) -> Trajectory {
        let last = self.gates.len() - 1;
        let end = [self.gates[last].0, flight.to.x];
        pull_taut(&self.gates[1..last], [0.0, flight.from.x], end, &mut flight.bends);
        // Over a slope, the slices end a little early.
        flight.bends.extend((flight.duration > end[0] + 1e-3).then_some(end));
        flight
    }
}

fn pull_taut(gates: &[(f32, Span)], from: [f32; 2], to: [f32; 2], bends: &mut Vec<[f32; 2]>) {
    let x_at = |time: f32| from[1] + (to[1] - from[1]) * (time - from[0]) / (to[0] - from[0]);
    let misses = gates.iter().enumerate().map(|(index, (time, span))| (index, span.distance(x_at(*time))));
    let Some((index, _)) = misses.filter(|miss| miss.1 > SKIN).max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return;
    };
    let (time, span) = gates[index];
    let bend = [time, span.nearest(x_at(time))];
    pull_taut(&gates[..index], from, bend, bends);
    bends.push(bend);
    pull_taut(&gates[index + 1..], bend, to, bends);
}
