//! Where the enemies of all hordes stand, sorted into cells.

use super::course::Course;
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// The number of the cell at the world's origin, so that conversions round down on both sides of it.
const ORIGIN_CELL: f32 = 1_048_576.0;
const LEAST_SIDE: u32 = 8;
/// The widest bodies of a layer are at most this many times as wide as the slimmest.
const LAYER_RATIO: f32 = 1.5;

/// In metres.
const RADIUS_STEP: f32 = 1.0 / 600.0;

/// Two fit a cache line.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C, align(32))]
pub(crate) struct Neighbour {
    pub at: Vec2,
    pub velocity: Vec2,
    pub feet_height: f32,
    /// In [`RADIUS_STEP`]s. 0 for one who takes no room.
    pub radius: u16,
    pub course: Course,
    pub remaining: f32,
    /// Tells it from the others.
    pub key: u32,
}

impl Neighbour {
    /// The `remaining` of an agent. It does not see a horde, so the horde has to give way.
    pub const AGENT: f32 = f32::MIN;

    #[inline]
    pub fn pack_radius(radius: f32) -> u16 {
        (radius / RADIUS_STEP + 0.5) as u16
    }

    #[inline]
    pub fn radius(&self) -> f32 {
        f32::from(self.radius) * RADIUS_STEP
    }
}

/// One horde's part of a grid that the next tick will use again. The keys are its members' ids.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct KeptGrid {
    pub is_current: bool,
    pub members: Vec<Neighbour>,
    pub agents: Vec<Neighbour>,
}

/// Bodies of about one size share a layer, so that a giant does not coarsen the cells of all the others. The
/// layers go from the slimmest to the widest, and the last holds the agents.
#[derive(Default)]
pub(crate) struct Grid {
    layers: Vec<Layer>,
    horde_layers: usize,
    /// The seconds since it was built.
    pub age: f32,
}

/// Those of some bodies that are no wider than a radius, and how far from them a neighbour's skin can matter.
#[derive(Clone, Copy)]
pub(crate) struct Bodies<'a> {
    pub all: &'a [Neighbour],
    pub radius: f32,
    pub reach: f32,
}

/// The layers as the bodies of one size see them.
#[derive(Clone, Copy)]
pub(super) struct Surrounding<'a> {
    pub smaller: &'a [Layer],
    /// Their own, then the larger ones and the agents.
    pub heeded: &'a [Layer],
    pub age: f32,
}

impl Grid {
    pub fn rebuild<'a>(&mut self, hordes: impl Iterator<Item = Bodies<'a>> + Clone, agents: &'a [Neighbour]) {
        let reach_among = |widest: f32| {
            hordes.clone().filter(|it| it.radius <= widest).map(|it| it.reach).fold(0.1, f32::max)
        };
        let (mut count, mut below) = (0, -1.0);
        while let Some(least) =
            hordes.clone().map(|it| it.radius).filter(|radius| *radius > below).reduce(f32::min)
        {
            let own = hordes.clone().filter(|it| (least..=least * LAYER_RATIO).contains(&it.radius));
            below = own.clone().map(|it| it.radius).fold(least, f32::max);
            self.layer(count).rebuild(own, below, reach_among(below) + below);
            count += 1;
        }
        if let Some(widest) = agents.iter().map(Neighbour::radius).reduce(f32::max) {
            let all = Bodies { all: agents, radius: widest, reach: 0.0 };
            self.layer(count).rebuild([all].into_iter(), widest, reach_among(f32::MAX) + widest);
        }
        self.layers.truncate(count + usize::from(!agents.is_empty()));
        (self.horde_layers, self.age) = (count, 0.0);
    }

    fn layer(&mut self, index: usize) -> &mut Layer {
        self.layers.resize_with(self.layers.len().max(index + 1), Layer::default);
        &mut self.layers[index]
    }

    pub(super) fn around(&self, radius: f32) -> Surrounding<'_> {
        let own = self.layers[..self.horde_layers].partition_point(|layer| layer.widest < radius);
        let (smaller, heeded) = self.layers.split_at(own);
        Surrounding { smaller, heeded, age: self.age }
    }
}

/// It wraps around, so its size follows the head count and not the level.
#[derive(Default)]
pub(super) struct Layer {
    /// The radius of its widest body.
    pub widest: f32,
    sorted: Vec<Neighbour>,
    cell_starts: Vec<u32>,
    slots: Vec<u32>,
    side: i32,
    cells_a_metre: f32,
}

impl Layer {
    #[inline]
    fn cell_of(&self, point: Vec2) -> IVec2 {
        (point * self.cells_a_metre + ORIGIN_CELL).as_ivec2() & (self.side - 1)
    }

    /// Nobody is a neighbour from further than `reach`.
    fn rebuild<'a>(&mut self, lists: impl Iterator<Item = Bodies<'a>> + Clone, widest: f32, reach: f32) {
        let count: usize = lists.clone().map(|list| list.all.len()).sum();
        self.side = ((count as f32).sqrt() as u32).next_power_of_two().max(LEAST_SIDE) as i32;
        (self.cells_a_metre, self.widest) = (1.0 / reach, widest);
        let nowhere = (self.side * self.side) as u32;
        let mut slots = std::mem::take(&mut self.slots);
        slots.clear();
        for list in lists.clone() {
            let radii = 1..=Neighbour::pack_radius(list.radius);
            slots.extend(list.all.iter().map(|it| {
                let cell = self.cell_of(it.at);
                if radii.contains(&it.radius) { (cell.y * self.side + cell.x) as u32 } else { nowhere }
            }));
        }
        self.cell_starts.clear();
        self.cell_starts.resize(nowhere as usize + 1, 0);
        slots.iter().for_each(|slot| self.cell_starts[*slot as usize] += 1);
        let mut end = 0;
        for start in &mut self.cell_starts {
            end += *start;
            *start = end;
        }
        self.sorted.resize(count, Neighbour::default());
        for (neighbour, slot) in lists.flat_map(|list| list.all).zip(&slots) {
            let start = &mut self.cell_starts[*slot as usize];
            *start -= 1;
            self.sorted[*start as usize] = *neighbour;
        }
        self.slots = slots;
    }

    /// Runs of bodies that hold all who are within reach of one of their own size, or of a smaller one.
    #[inline(always)]
    pub fn for_each_run<'a>(&'a self, at: Vec2, visit: impl FnMut(&'a [Neighbour])) {
        self.for_each_run_within(at, 1, visit);
    }

    /// For a larger body, from so many metres.
    pub fn for_each_run_near<'a>(&'a self, at: Vec2, reach: f32, visit: impl FnMut(&'a [Neighbour])) {
        self.for_each_run_within(at, ((reach * self.cells_a_metre).ceil() as i32).min(self.side / 2), visit);
    }

    #[inline(always)]
    fn for_each_run_within<'a>(&'a self, at: Vec2, cells: i32, mut visit: impl FnMut(&'a [Neighbour])) {
        let (cell, last) = (self.cell_of(at), self.side - 1);
        let (from, to) =
            ((cell.x - cells) as usize & last as usize, (cell.x + cells) as usize & last as usize);
        for z in cell.y - cells..cell.y + cells + 1 {
            let row = &self.cell_starts[((z & last) * self.side) as usize..];
            let run = |from: usize, end: usize| &self.sorted[row[from] as usize..row[end] as usize];
            if from < to {
                visit(run(from, to + 1));
            } else {
                visit(run(from, self.side as usize));
                visit(run(0, to + 1));
            }
        }
    }
}
