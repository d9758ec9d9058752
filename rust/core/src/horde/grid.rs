//! Where the enemies of all hordes stand, sorted into cells.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// The number of the cell at the world's origin, so that conversions round down on both sides of it.
const ORIGIN_CELL: f32 = 1_048_576.0;
const LEAST_SIDE: u32 = 8;
/// The widest bodies of a layer are at most this many times as wide as the slimmest.
const LAYER_RATIO: f32 = 1.5;

/// Two fit a cache line.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C, align(32))]
pub(crate) struct Neighbour {
    pub at: Vec2,
    pub velocity: Vec2,
    pub feet_height: f32,
    /// 0 for one who takes no room.
    pub radius: f32,
    pub remaining: f32,
    /// Tells it from the others.
    pub key: u32,
}

impl Neighbour {
    /// The `remaining` of an agent. It does not see a horde, so the horde has to give way.
    pub const AGENT: f32 = f32::MIN;
}

/// One horde's part of a grid that the next tick will use again. The keys are its members' ids.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct KeptGrid {
    pub is_current: bool,
    pub members: Vec<Neighbour>,
    pub agents: Vec<Neighbour>,
}

/// Bodies of about one size share a layer, so that a giant does not coarsen the cells of all the others. A body
/// heeds its own layer and those above it: the larger bodies, and last the agents.
#[derive(Default)]
pub(crate) struct Grid {
    layers: Vec<Layer>,
    /// The seconds since it was built.
    pub age: f32,
}

/// Some bodies of one radius, and how far from them a neighbour's skin can matter.
#[derive(Clone, Copy)]
pub(crate) struct Bodies<'a> {
    pub all: &'a [Neighbour],
    pub radius: f32,
    pub reach: f32,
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
            self.layer(count).rebuild(own.map(|it| it.all), below, reach_among(below) + below);
            count += 1;
        }
        let widest = agents.iter().map(|agent| agent.radius).fold(0.0, f32::max);
        self.layer(count).rebuild([agents].into_iter(), f32::MAX, reach_among(f32::MAX) + widest);
        self.layers.truncate(count + 1);
        self.age = 0.0;
    }

    fn layer(&mut self, index: usize) -> &mut Layer {
        self.layers.resize_with(self.layers.len().max(index + 1), Layer::default);
        &mut self.layers[index]
    }

    /// Visits runs of neighbours that hold all whom this one heeds, and who are within reach.
    #[inline]
    pub fn for_each_run<'a>(&'a self, me: &Neighbour, mut visit: impl FnMut(&'a [Neighbour])) {
        // The large come first, since a list of neighbours may fill up.
        let heeded = self.layers.iter().rev().take_while(|layer| layer.widest >= me.radius);
        heeded.for_each(|layer| layer.for_each_run(me.at, &mut visit));
    }

    /// A body that is wider than this does not heed this one, which must therefore give way.
    #[inline]
    pub fn widest_peer(&self, me: &Neighbour) -> f32 {
        self.layers.iter().map(|layer| layer.widest).find(|widest| *widest >= me.radius).unwrap_or(f32::MAX)
    }
}

/// It wraps around, so its size follows the head count and not the level.
#[derive(Default)]
struct Layer {
    widest: f32,
    sorted: Vec<Neighbour>,
    cell_starts: Vec<u32>,
    slots: Vec<u32>,
    side: i32,
    cells_a_metre: f32,
}

impl Layer {
    fn cell_of(&self, point: Vec2) -> IVec2 {
        (point * self.cells_a_metre + ORIGIN_CELL).as_ivec2() & (self.side - 1)
    }

    /// Nobody is a neighbour from further than `reach`.
    fn rebuild<'a>(&mut self, lists: impl Iterator<Item = &'a [Neighbour]> + Clone, widest: f32, reach: f32) {
        let count: usize = lists.clone().map(<[_]>::len).sum();
        self.side = ((count as f32).sqrt() as u32).next_power_of_two().max(LEAST_SIDE) as i32;
        (self.cells_a_metre, self.widest) = (1.0 / reach, widest);
        let nowhere = (self.side * self.side) as u32;
        let mut slots = std::mem::take(&mut self.slots);
        slots.clear();
        for list in lists.clone() {
            slots.extend(list.iter().map(|it| {
                let cell = self.cell_of(it.at);
                if it.radius > 0.0 { (cell.y * self.side + cell.x) as u32 } else { nowhere }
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
        for (neighbour, slot) in lists.flatten().zip(&slots) {
            let start = &mut self.cell_starts[*slot as usize];
            *start -= 1;
            self.sorted[*start as usize] = *neighbour;
        }
        self.slots = slots;
    }

    #[inline]
    fn for_each_run<'a>(&'a self, at: Vec2, visit: &mut impl FnMut(&'a [Neighbour])) {
        if self.sorted.is_empty() {
            return;
        }
        let (cell, last) = (self.cell_of(at), self.side - 1);
        for z in cell.y - 1..=cell.y + 1 {
            let row = &self.cell_starts[((z & last) * self.side) as usize..];
            let run =
                |from: i32, to: i32| &self.sorted[row[from as usize] as usize..row[to as usize + 1] as usize];
            visit(run((cell.x - 1).max(0), (cell.x + 1).min(last)));
            if cell.x == 0 || cell.x == last {
                visit(run(last - cell.x, last - cell.x));
            }
        }
    }
}
