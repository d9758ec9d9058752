//! Keeps the plan of a world's level in step with its nodes. The navmeshes of all kinds of body share it.

use super::parts::{Part, Site};
use super::tiles::{SQUARE_TILES, Tiles};
use super::volumes;
use crate::space::d2::census::{self, News};
use crate::space::d2::convert::{pixels_per_metre, to_engine, to_ground};
use crate::space::d2::scale::refresh_once_a_frame;
use crate::support::convert::lookup;
use crate::support::scene;
use enemy_ai_core::base::math::at_height;
use enemy_ai_core::world::nav::obstacles::Outline;
use enemy_ai_core::world::nav::plan::FloorPlan;
use glam::Vec2;
use godot::classes::{Engine, TileMapLayer};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::{Rc, Weak};

/// The side of a square of navmesh, in metres: with no tiles, and at the least and the most.
const USUAL_SIDE: f32 = 16.0;
const SIDES: (f32, f32) = (8.0, 64.0);
/// Godot does not say when a body or a tile changes. Each body is looked at within so many ticks, unless that takes more
/// than so many in one.
const PART_ROUND: (usize, usize) = (15, 48);
/// Likewise for the squares of a tile layer. One more is looked at beside a player, who is likeliest to change it.
const TILE_ROUND: (usize, usize) = (30, 3);
const DOOR_TICKS: u64 = 15;
/// Nodes move as one if they stay within this many pixels of that.
const SAME_MOTION: f32 = 0.02;

type Levels = Vec<((InstanceId, Rid), Weak<RefCell<Level>>)>;

thread_local! {
    static LEVELS: RefCell<Levels> = RefCell::default();
}

pub(super) struct Level {
    pub plan: FloorPlan,
    /// It changes when every navmesh has to be made anew.
    pub generation: u32,
    /// How often all of its nodes have gone or been new, as in a change of scene.
    pub replacements: u32,
    world: InstanceId,
    map: Rid,
    scale: Vec2,
    news: Rc<News>,
    layers: BTreeMap<InstanceId, Tiles>,
    parts: BTreeMap<InstanceId, Part>,
    last_part: Option<InstanceId>,
    doorways: Vec<Outline>,
    updated_in: Option<u64>,
}

impl Level {
    pub fn shared(world: InstanceId, map: Rid) -> Rc<RefCell<Self>> {
        LEVELS.with_borrow_mut(|levels| {
            levels.retain(|level| level.1.strong_count() > 0);
            levels
                .iter()
                .find(|level| level.0 == (world, map))
                .and_then(|level| level.1.upgrade())
                .unwrap_or_else(|| {
                    let level = Rc::new(RefCell::new(Self::new(world, map, 0)));
                    levels.push(((world, map), Rc::downgrade(&level)));
                    level
                })
        })
    }

    fn new(world: InstanceId, map: Rid, generation: u32) -> Self {
        Self {
            plan: FloorPlan::default(),
            generation,
            replacements: 0,
            world,
            map,
            scale: pixels_per_metre(),
            news: census::subscribe(),
            layers: BTreeMap::new(),
            parts: BTreeMap::new(),
            last_part: None,
            doorways: Vec::new(),
            updated_in: None,
        }
    }

    /// The static bodies that have been seen to move.
    pub fn moved_bodies(&self) -> impl Iterator<Item = InstanceId> {
        self.parts.iter().filter(|part| part.1.has_travelled).map(|part| *part.0)
    }

    pub fn square_side(&self) -> f32 {
        let sides = self.layers.values().filter_map(Tiles::tile_size).map(|size| size * SQUARE_TILES as f32);
        sides.reduce(f32::min).map_or(USUAL_SIDE, |side| side.clamp(SIDES.0, SIDES.1))
    }

    /// Any number of navmeshes may call it in a tick.
    pub fn update(&mut self, is_tick: bool) {
        refresh_once_a_frame();
        if self.scale != pixels_per_metre() {
            *self = Self::new(self.world, self.map, self.generation + 1);
        }
        let tick = Engine::singleton().get_physics_frames();
        if is_tick && self.updated_in.replace(tick) == Some(tick) {
            return;
        }
        // A world that has slept may have missed anything, unless all of it is news.
        let looks_at_all = !(is_tick || self.layers.is_empty() && self.parts.is_empty());
        self.follow_shift();
        self.read_news();
        if !is_tick || tick.is_multiple_of(DOOR_TICKS) {
            self.read_doors();
        }
        let turns = |count: usize, (ticks, most): (usize, usize)| {
            if looks_at_all { count } else { count.div_ceil(ticks).min(most) }
        };
        let mut site = Site { plan: &mut self.plan, map: self.map, doorways: &self.doorways };
        for _ in 0..turns(self.parts.len(), PART_ROUND) {
            let rest = self
                .parts
                .range_mut((self.last_part.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
            let mut next = rest.take(1).last();
            next.iter_mut().for_each(|(_, part)| part.read(&mut site));
            self.last_part = next.map(|(id, _)| *id);
        }
        let players = (!self.layers.is_empty())
            .then(scene::tree)
            .flatten()
            .map(|tree| tree.get_nodes_in_group("player"));
        let player =
            players.and_then(|all| all.get(tick as usize % all.len().max(1))?.try_cast::<Node2D>().ok());
        for layer in self.layers.values_mut() {
            layer.update(
                turns(layer.square_count(), TILE_ROUND),
                player.as_ref().map(|it| it.get_global_position()),
                &mut site,
            );
        }
    }

    /// Returns whether any part has come or gone.
    pub fn read_news(&mut self) -> bool {
        let news = self.news.take();
        (!news.is_empty()).then(|| self.read_doors());
        let mut remaining = self.layers.len() + self.parts.len();
        for &id in &news {
            self.plan.remove_all(id.to_i64() as u64);
            let was_here = self.layers.remove(&id).is_some() | self.parts.remove(&id).is_some();
            let is_here = |node: &Gd<Node2D>| {
                node.is_inside_tree() && node.get_world_2d().is_some_and(|it| it.instance_id() == self.world)
            };
            let Some(node) = lookup::<Node2D>(Some(id)).filter(is_here) else {
                remaining -= usize::from(was_here);
                continue;
            };
            let mut site = Site { plan: &mut self.plan, map: self.map, doorways: &self.doorways };
            match node.try_cast::<TileMapLayer>() {
                Ok(layer) => self.layers.entry(id).or_insert(Tiles::new(layer)).update(0, None, &mut site),
                Err(node) => self.parts.entry(id).or_insert(Part::new(node)).read(&mut site),
            }
        }
        self.replacements += u32::from(!news.is_empty() && remaining == 0);
        !news.is_empty()
    }

    /// Whether the plan has all tiles that have been read.
    pub fn is_drawn(&self) -> bool {
        self.layers.values().all(Tiles::is_drawn)
    }

    /// Call it between reading the level and using its plan. For one who can wait, it does one tick's share.
    pub fn draw_tiles(&mut self, can_wait: bool) {
        let mut site = Site { plan: &mut self.plan, map: self.map, doorways: &self.doorways };
        self.layers.values_mut().for_each(|layer| layer.draw_rest(can_wait, &mut site));
    }

    /// For a node that has been met where the plan has nothing. Returns whether it is part of the level.
    pub fn read_again(&mut self, node: InstanceId, at: Vec2) -> bool {
        let mut site = Site { plan: &mut self.plan, map: self.map, doorways: &self.doorways };
        let part = self.parts.get_mut(&node).map(|part| part.read(&mut site));
        let tiles = self
            .layers
            .get_mut(&node)
            .map(|layer| layer.read_around(to_engine(at_height(at, 0.0)), false, &mut site));
        part.or(tiles).is_some()
    }

    fn read_doors(&mut self) {
        let before = std::mem::replace(&mut self.doorways, volumes::doorways(self.world));
        if before == self.doorways {
            return;
        }
        let mut site = Site { plan: &mut self.plan, map: self.map, doorways: &self.doorways };
        let changed = [(&before, &self.doorways), (&self.doorways, &before)].into_iter();
        for door in changed.flat_map(|(all, others)| all.iter().filter(|door| !others.contains(door))) {
            self.layers
                .values_mut()
                .for_each(|layer| layer.read_around(to_engine(door.centre()), true, &mut site));
            self.parts
                .values_mut()
                .filter(|part| part.is_at(door))
                .for_each(|part| part.read_afresh(&mut site));
        }
    }

    /// When all of a level that has ground moves as one, as in a shift of the origin, its navmeshes go along.
    fn follow_shift(&mut self) -> Option<()> {
        let regions = self.parts.values().filter(|part| part.is_ground()).map(Part::motion);
        let shift = self
            .layers
            .values()
            .filter(|it| it.counts())
            .map(Tiles::motion)
            .chain(regions)
            .next()?
            .filter(|shift| *shift != Vector2::ZERO)?;
        let mut motions = self
            .layers
            .values()
            .filter(|it| it.counts())
            .map(Tiles::motion)
            .chain(self.parts.values().map(Part::motion));
        motions
            .all(|motion| motion.is_some_and(|motion| motion.distance_to(shift) < SAME_MOTION))
            .then_some(())?;
        self.plan.origin += to_ground(shift);
        self.layers.values_mut().for_each(Tiles::accept_motion);
        self.parts.values_mut().for_each(Part::accept_motion);
        Some(())
    }
}
