//! Decides which squares of a plan a navmesh has, and bakes again those that have changed.

use super::chunk::{Chunk, FLOOR_GAP};
use super::floor_plan::FloorPlan;
use super::piece::{Rect, Surface};
use super::traveller::{Terrain, Traveller};
use crate::base::background::Background;
use crate::base::math::at_height;
use crate::base::steps;
use crate::base::workers::Workers;
use crate::world::nav::mesh::{MeshEdit, Patch, Polygons, RegionId, RegionSource, Tolerances};
use glam::{Affine3A, IVec2, Vec2, Vec3};
use std::collections::{BTreeMap, BTreeSet};

/// A level that would take more squares has ground only near its walls, and near its enemies.
const MOST_CHUNKS: usize = 1 << 14;
/// Open ground reaches at least this many metres beyond whoever is on it, and is laid this far.
const LEAST_MARGIN: f32 = 24.0;
const LAID_MARGIN: f32 = 48.0;
/// Ground is laid all the way between enemies, or to their goals, if that takes no more squares than this.
const MOST_BETWEEN: usize = 1 << 12;
/// Open ground that nobody has been near for this many ticks is taken up again.
const FORGETTING_TICKS: u32 = 600;
/// A few changed squares are baked in the background, in this many ticks. More are a new level, which cannot wait.
const BAKING_TICKS: u32 = 2;
const MOST_IN_BACKGROUND: usize = 12;
/// Baking a square costs about as much as updating this many agents.
const JOBS_EACH: usize = 100;
/// Those of a square that are further in the list are left out.
const MOST_SURFACES: u64 = 256;

type Key = [i32; 2];
type Baked = (Key, Vec<Patch>);

struct Square {
    number: u64,
    regions: u64,
}

pub struct Baker {
    traveller: Traveller,
    /// Of a square, in metres.
    side: f32,
    squares: BTreeMap<Key, Square>,
    last_number: u64,
    stale: BTreeSet<Key>,
    baking: Option<Background<Vec<Baked>>>,
    /// What it last saw of the plan: its revision, its origin, and whether its floors count.
    seen: Option<(usize, Vec2, bool)>,
    /// Round the blocks of the plan, as far as ground has been laid for them.
    extent: Rect,
    /// The open ground that has been asked for since the last forgetting, and before that.
    asked: [Vec<Rect>; 2],
    ticks: u32,
}

impl Baker {
    pub fn new(traveller: Traveller, side: f32) -> Self {
        Self {
            traveller,
            side,
            squares: BTreeMap::new(),
            last_number: 0,
            stale: BTreeSet::new(),
            baking: None,
            seen: None,
            extent: Rect::EMPTY,
            asked: Default::default(),
            ticks: 0,
        }
    }

    /// For the navmesh that it edits.
    pub fn tolerances(link_radius: f32) -> Tolerances {
        Tolerances { weld_cell: Vec3::splat(0.004), edge_margin: FLOOR_GAP * 1.25, link_radius }
    }

    pub fn traveller(&self) -> &Traveller {
        &self.traveller
    }

    fn is_bounded(&self, plan: &FloorPlan) -> bool {
        match self.traveller.terrain {
            Terrain::Floors => plan.has_floors(),
            Terrain::Anywhere | Terrain::Ledges(_) => false,
            Terrain::Within(_) => true,
        }
    }

    /// Asks for ground round an area, which a level with no floors has only where it is needed. Returns whether any is
    /// missing, until the next [`Self::update`].
    pub fn cover(&mut self, area: Rect, plan: &FloorPlan) -> bool {
        let area = area.moved(-plan.origin);
        if area == Rect::EMPTY || self.asked[0].iter().any(|known| known.holds(area.grown(LEAST_MARGIN))) {
            return false;
        }
        let fits = |area: &Rect| area.cells(self.side, MOST_BETWEEN).is_some();
        let laid = area.grown(LAID_MARGIN);
        let parts = if fits(&laid) {
            vec![laid]
        } else {
            area.corners().map(|at| Rect::around([at]).grown(LAID_MARGIN)).to_vec()
        };
        let before = self.stale.len();
        for part in parts {
            let joined = self.asked[0]
                .iter()
                .position(|known| known.union(part).cells(self.side, MOST_BETWEEN).is_some());
            let part = joined.map_or(part, |index| self.asked[0].swap_remove(index).union(part));
            self.asked[0].push(part);
            (!self.is_bounded(plan)).then(|| self.lay(part));
        }
        self.stale.len() > before
    }

    fn lay(&mut self, area: Rect) {
        for key in area.cells(self.side, MOST_CHUNKS).into_iter().flatten().map(|cell| cell.to_array()) {
            (!self.squares.contains_key(&key)).then(|| self.stale.insert(key));
        }
    }

    /// The areas that should have ground.
    fn wanted(&self, plan: &FloorPlan) -> Vec<Rect> {
        let margin = self.traveller.silhouette.most() + self.side * 0.25;
        match &self.traveller.terrain {
            Terrain::Within(pieces) => pieces.iter().map(|piece| piece.bounds.moved(-plan.origin)).collect(),
            _ if self.is_bounded(plan) => {
                plan.blocks().filter(|block| block.has_floor).map(|block| block.bounds).collect()
            }
            _ => {
                // A wall that reaches to the horizon says nothing of where the level is.
                let blocks = plan.blocks().map(|block| block.bounds.grown(margin));
                let blocks = blocks.filter(|area| area.cells(self.side, MOST_BETWEEN).is_some());
                let whole = blocks.clone().fold(Rect::EMPTY, Rect::union);
                let level = if whole.cells(self.side, MOST_CHUNKS).is_some() {
                    vec![whole]
                } else {
                    blocks.collect()
                };
                level.into_iter().chain(self.asked.iter().flatten().copied()).collect()
            }
        }
    }

    /// Lays the ground that is missing, and takes up what is not wanted.
    fn survey(&mut self, plan: &FloorPlan, edit: &mut MeshEdit) {
        let areas = self.wanted(plan);
        self.extent = plan.blocks().map(|block| block.bounds).fold(Rect::EMPTY, Rect::union);
        let cells = areas.iter().filter_map(|area| area.cells(self.side, MOST_CHUNKS)).flatten();
        let wanted: BTreeSet<Key> = cells.map(|cell| cell.to_array()).collect();
        for (_, square) in self.squares.extract_if(.., |key, _| !wanted.contains(key)) {
            (0..square.regions).for_each(|place| edit.remove_region(square.region(place)));
        }
        self.stale.retain(|key| wanted.contains(key));
        self.stale.extend(wanted.into_iter().filter(|key| !self.squares.contains_key(key)));
    }

    fn follow(&mut self, plan: &FloorPlan, edit: &mut MeshEdit) {
        let now = (plan.revision(), plan.origin, self.is_bounded(plan));
        let last = self.seen.replace(now);
        if last.is_some_and(|last| last.1 != now.1) {
            for (key, square) in &self.squares {
                let transform = placement(*key, self.side, plan.origin);
                (0..square.regions).for_each(|place| edit.move_region(square.region(place), transform));
            }
        }
        let Some(changes) = last.filter(|last| last.2 == now.2).and_then(|last| plan.changes_since(last.0))
        else {
            self.stale.extend(self.squares.keys());
            return self.survey(plan, edit);
        };
        let mut has_grown = false;
        for change in changes {
            let reach = change.grown(self.traveller.silhouette.most() + FLOOR_GAP);
            match reach.cells(self.side, MOST_CHUNKS) {
                Some(cells) => {
                    for key in cells.map(|cell| cell.to_array()) {
                        has_grown |= !self.squares.contains_key(&key);
                        self.stale.insert(key);
                    }
                }
                None => self.stale.extend(self.squares.keys()),
            }
            has_grown |= !self.extent.holds(change);
        }
        has_grown.then(|| self.survey(plan, edit));
    }

    /// Call once a tick with `ticks` on. Without it, nothing is left for later.
    pub fn update(&mut self, plan: &FloorPlan, ticks: bool, workers: &Workers, edit: &mut MeshEdit) {
        self.follow(plan, edit);
        self.ticks += u32::from(ticks);
        if self.ticks >= FORGETTING_TICKS {
            let [recent, older] = std::mem::take(&mut self.asked);
            let has_left = older
                .iter()
                .any(|area| !self.extent.holds(*area) && !recent.iter().any(|it| it.holds(*area)));
            (self.ticks, self.asked) = (0, [Vec::new(), recent]);
            has_left.then(|| self.survey(plan, edit));
        }
        let is_urgent = !ticks
            || self.stale.len() > MOST_IN_BACKGROUND
            || self.stale.iter().any(|key| !self.squares.contains_key(key));
        while let Some(baking) = &mut self.baking {
            match baking.poll() {
                Some(baked) => {
                    self.baking = None;
                    self.install(baked, plan.origin, edit);
                }
                None if is_urgent && !self.stale.is_empty() => {}
                None => return,
            }
        }
        if !self.stale.is_empty() {
            self.bake_stale(plan, is_urgent.then_some(workers), edit);
        }
    }

    /// Without `workers`, it is done in the background.
    fn bake_stale(&mut self, plan: &FloorPlan, workers: Option<&Workers>, edit: &mut MeshEdit) {
        let (side, origin, mut traveller) = (self.side, plan.origin, self.traveller.clone());
        if !self.is_bounded(plan) {
            traveller.terrain = Terrain::Anywhere;
        }
        let prepare = |key: Key| {
            self.last_number += 1;
            let number =
                self.squares.entry(key).or_insert(Square { number: self.last_number, regions: 0 }).number;
            let min = IVec2::from(key).as_vec2() * side;
            let area = Rect { min, max: min + side };
            let blocks = plan.blocks_in(area.grown(traveller.silhouette.most() + FLOOR_GAP));
            (key, Square { number, regions: 0 }, Chunk { area, blocks, origin })
        };
        let jobs: Vec<_> = std::mem::take(&mut self.stale).into_iter().map(prepare).collect();
        let bake = move |(key, square, chunk): &(Key, Square, Chunk)| {
            let build = |((Surface { layers, travel_cost, enter_cost }, polygons), place): (
                (Surface, Polygons),
                u64,
            )| {
                let transform = placement(*key, side, origin);
                let source = RegionSource {
                    transform,
                    layers,
                    travel_cost,
                    enter_cost,
                    ..RegionSource::new(polygons)
                };
                Patch::build(square.region(place), &source, &Self::tolerances(0.0))
                    .with_clearance(traveller.silhouette.least())
            };
            let surfaces = chunk.bake(&traveller).into_iter().filter(|surface| surface.1.count() > 0);
            (*key, surfaces.zip(0..MOST_SURFACES).map(build).collect())
        };
        let Some(workers) = workers else {
            return self.baking = Some(Background::start(BAKING_TICKS, async move {
                let mut baked = Vec::new();
                for job in &jobs {
                    baked.push(bake(job));
                    steps::end().await;
                }
                baked
            }));
        };
        let mut baked: Vec<Baked> = jobs.iter().map(|job| (job.0, Vec::new())).collect();
        workers.share(jobs.iter().zip(&mut baked), jobs.len() * JOBS_EACH, |(job, slot)| *slot = bake(job));
        self.install(baked, origin, edit);
    }

    fn install(&mut self, baked: Vec<Baked>, origin: Vec2, edit: &mut MeshEdit) {
        for (key, patches) in baked {
            let Some(square) = self.squares.get_mut(&key) else { continue };
            let before = std::mem::replace(&mut square.regions, patches.len() as u64);
            (square.regions..before).for_each(|place| edit.remove_region(square.region(place)));
            patches
                .into_iter()
                .for_each(|patch| edit.set_region(patch.moved_to(placement(key, self.side, origin))));
        }
    }
}

impl Square {
    fn region(&self, place: u64) -> RegionId {
        RegionId(self.number * MOST_SURFACES + place)
    }
}

fn placement(key: Key, side: f32, origin: Vec2) -> Affine3A {
    Affine3A::from_translation(at_height(IVec2::from(key).as_vec2() * side + origin, 0.0))
}
