//! A horde's settings and its rows: who is in it, and in which order.

use super::deciding::Need;
use super::events::{HordeEvent, Request};
use super::grid::{KeptGrid, Neighbour};
use super::ground::Ground;
use super::rows::{Look, Member, Motion, Presence};
use crate::base::body::{Body, Shape};
use crate::base::ids::{ActorId, EnemyId, HordeId};
use crate::base::math::{forward_of, yaw_of};
use crate::base::random::Random;
use crate::base::symbol::Symbol;
use crate::brain::Event;
use crate::config::{Config, StateId};
use crate::locomotion::{FlyVolume, Navigation};
use crate::rules::damage::Health;
use crate::rules::leash::{Destination, PatrolPoint};
use crate::world::spatial::PointTree;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::Arc;

/// A batch has room for so many requests from the start, so that a tick seldom allocates.
const USUAL_REQUESTS: usize = 64;

/// One enemy, as a host sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EnemyInfo {
    pub id: EnemyId,
    pub feet: Vec3,
    pub yaw: f32,
    pub state: StateId,
    pub health: f32,
    pub target: Option<ActorId>,
    pub home: Vec3,
    pub tint: Vec3,
    pub is_promoted: bool,
    /// To its goal, or else infinite.
    pub distance_left: f32,
    /// This wraps round. With the place of the last in the config.
    pub attacks: (u8, u8),
}

pub struct Horde {
    pub id: HordeId,
    pub(super) config: Arc<Config>,
    pub shape: Shape,
    pub navigation: Navigation,
    /// The navigation layers that it may walk on.
    pub layers: u32,
    /// If set, it hunts only this one.
    pub target: Option<ActorId>,
    pub(super) patrol_route: Arc<[PatrolPoint]>,
    pub goal: Option<Destination>,
    /// Those of the spots that its members may use, as its model has been baked with them.
    pub spot_clips: Vec<Symbol>,
    /// Those who are further than this from their target are brought back. 0 is never.
    pub recycle_distance: f32,
    /// Whether the host wants [`HordeEvent::Damaged`].
    pub reports_damage: bool,
    /// The space that it stays in, if it flies.
    pub fly_volume: Option<Arc<FlyVolume>>,
    /// From 0 to 1: how much darker than white the tint of a new enemy may be.
    pub tint_variation: f32,
    /// For so many more seconds, its members know where their targets are.
    pub hunts_for: f32,
    pub is_paused: bool,
    pub(crate) has_failed: bool,

    /// Its enemies decide nothing, and go where snapshots say.
    pub is_remote: bool,
    /// The host takes these.
    pub events: Vec<HordeEvent>,
    /// These three have one entry for each enemy, and are kept roughly in spatial order.
    pub(super) motions: Vec<Motion>,
    pub(super) members: Vec<Member>,
    pub(super) looks: Vec<Look>,
    pub(super) last_id: u32,
    pub(super) random: Random,
    pub(super) tree: PointTree,
    pub(super) tree_is_current: bool,
    /// How many have been put out of order since the last sorting.
    pub(super) strays: usize,
    /// For each chunk, whether it has changed hands since it was last drawn.
    pub(super) changed_chunks: Vec<bool>,
    pub(super) work: Work,
    pub(super) indices: FxHashMap<EnemyId, u32>,
    pub(super) corpses: usize,
    /// Of any member that it has had, and at least 1.
    pub(super) largest_size: f32,
    pub(super) has_had_effects: bool,
    /// For so many more seconds, one who has died may yet split.
    pub(super) splits_for: f32,
    /// Those who may have a telegraph.
    pub(super) telegraphing: Vec<EnemyId>,
}

/// What one tick leaves for the next.
#[derive(Default)]
pub(super) struct Work {
    pub neighbours: Vec<Neighbour>,
    /// Those of the neighbours who are larger than their kind.
    pub large: Vec<Neighbour>,
    pub kept_grid: KeptGrid,
    pub tick: u32,
    /// The length of that tick, in seconds.
    pub delta: f32,
    pub batches: Vec<Batch>,
    /// For the brain of one who is told something between two ticks.
    pub events: VecDeque<Event>,
    pub ground: Ground,
    /// The version and the revision of the floor that the spots are on, and the layers.
    pub floor: (u32, u32, u32),
    /// The rows that come first, since a budget ran out there.
    pub first_resumed: usize,
    pub first_served: u32,
    pub leaving: Vec<EnemyId>,
    pub reviews: Vec<u32>,
    /// Since the last tick.
    pub load: Option<Load>,
    pub order: Vec<u64>,
}

/// What a load leaves for the next tick.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub knows_members: bool,
}

/// What the members that one thread takes at a time leave for the one that serves them. Each with its row.
pub(super) struct Batch {
    pub requests: Vec<(u32, Request)>,
    pub waiting: Vec<(u32, Need)>,
    /// For whichever brain is running.
    pub events: VecDeque<Event>,
}

impl Batch {
    pub fn new() -> Self {
        let (requests, waiting) = (Vec::with_capacity(USUAL_REQUESTS), Vec::with_capacity(USUAL_REQUESTS));
        Self { requests, waiting, events: VecDeque::with_capacity(4) }
    }
}

impl Horde {
    /// The living and the corpses together.
    pub const MOST_ENEMIES: usize = 500_000;

    pub fn new(id: HordeId, config: &Config, seed: u64) -> Self {
        Self {
            id,
            config: config.for_members().0.into(),
            shape: Shape::default(),
            navigation: Navigation::default(),
            layers: 1,
            target: None,
            goal: None,
            spot_clips: Vec::new(),
            recycle_distance: 0.0,
            reports_damage: false,
            fly_volume: None,
            tint_variation: 0.0,
            hunts_for: 0.0,
            is_paused: false,
            has_failed: false,
            patrol_route: Arc::default(),
            is_remote: false,
            events: Vec::new(),
            motions: Vec::new(),
            members: Vec::new(),
            looks: Vec::new(),
            last_id: 0,
            random: Random::new(seed),
            tree: PointTree::default(),
            tree_is_current: false,
            strays: 0,
            changed_chunks: Vec::new(),
            work: Work::default(),
            indices: FxHashMap::default(),
            corpses: 0,
            largest_size: 1.0,
            has_had_effects: false,
            splits_for: 0.0,
            telegraphing: Vec::new(),
        }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Its members lack the settings that take a node.
    pub fn set_config(&mut self, config: &Config) {
        let max = config.life.max_health;
        if std::mem::replace(&mut self.config, config.for_members().0.into()).life.max_health != max {
            for Member { health, status, .. } in &mut self.members {
                *health = health.with_max(max * status.as_ref().map_or(1.0, |own| own.status.health_scale()));
            }
        }
    }

    /// All of its members walk it.
    pub fn set_patrol_route(&mut self, points: impl IntoIterator<Item = PatrolPoint>) {
        let points: Vec<_> = points.into_iter().filter(|point| point.at.is_finite()).collect();
        if *self.patrol_route != *points {
            self.patrol_route = points.into();
        }
    }

    /// Any member's, but for its id, its place and its health.
    pub(crate) fn plain_body(&self) -> Body {
        Body { shape: self.shape, layers: self.layers, ..Body::gliding(ActorId(0), Vec3::ZERO) }
    }

    pub fn largest_shape(&self) -> Shape {
        self.shape.scaled(self.largest_size)
    }

    pub fn reseed(&mut self, seed: u64) {
        self.random = Random::new(seed);
    }

    /// With the corpses.
    pub fn len(&self) -> usize {
        self.motions.len()
    }

    pub fn is_empty(&self) -> bool {
        self.motions.is_empty()
    }

    pub fn alive_count(&self) -> usize {
        self.len() - self.corpses
    }

    /// With no `yaw` it faces any way. `None` if the horde is full.
    pub fn spawn(&mut self, feet: Vec3, yaw: Option<f32>) -> Option<EnemyId> {
        self.last_id = self.last_id.checked_add(1).filter(|_| self.len() < Self::MOST_ENEMIES)?;
        let facing = yaw.map_or_else(|| self.random.direction(), forward_of);
        self.insert(EnemyId(self.last_id), feet, facing);
        Some(EnemyId(self.last_id))
    }

    pub(super) fn insert(&mut self, id: EnemyId, feet: Vec3, facing: Vec2) -> usize {
        let member = Member::new(
            feet,
            Health::full(self.config.life.max_health),
            self.random.seed(),
            (self.work.tick, self.len()),
        );
        let shade = Vec3::from_array([(); 3].map(|()| self.random.unit())) * 0.4 + self.random.unit() * 0.6;
        let look = Look::new(facing, 1.0 - shade * self.tint_variation, self.random.unit());
        self.push(Motion::new(id, feet, facing), member, look)
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.members.reserve_exact(more);
        self.motions.reserve_exact(more);
        self.looks.reserve_exact(more);
        self.indices.reserve(more);
    }

    pub(super) fn push(&mut self, motion: Motion, member: Member, look: Look) -> usize {
        self.indices.insert(motion.id, self.len() as u32);
        self.corpses += usize::from(motion.presence == Presence::Dead);
        if self.members.len() == self.members.capacity() {
            // Doubling would leave up to half of the memory unused.
            self.reserve(self.members.len() / 8 + 64);
        }
        self.looks.push(look);
        self.motions.push(motion);
        self.members.push(member);
        self.note_stray(self.len() - 1);
        self.len() - 1
    }

    /// False if there is no such enemy.
    pub fn despawn(&mut self, id: EnemyId) -> bool {
        let Some(index) = self.indices.remove(&id) else { return false };
        self.corpses -= usize::from(self.motions.swap_remove(index as usize).presence == Presence::Dead);
        self.members.swap_remove(index as usize);
        self.looks.swap_remove(index as usize);
        if let Some(moved) = self.motions.get(index as usize) {
            self.indices.insert(moved.id, index);
        }
        self.note_stray(index as usize);
        self.note_change(self.len());
        true
    }

    pub fn clear(&mut self) {
        (self.motions, self.members, self.looks, self.indices, self.corpses) = Default::default();
        self.work.neighbours.clear();
        (self.largest_size, self.has_had_effects, self.splits_for) = (1.0, false, 0.0);
        self.telegraphing.clear();
        (self.work.load, self.work.kept_grid) = Default::default();
        self.tree_is_current = false;
    }

    pub(crate) fn index_of(&self, id: EnemyId) -> Option<usize> {
        self.indices.get(&id).map(|index| *index as usize)
    }

    pub(super) fn living_index(&self, id: EnemyId) -> Option<usize> {
        self.index_of(id).filter(|index| self.motions[*index].presence != Presence::Dead)
    }

    pub(super) fn info_at(&self, index: usize) -> EnemyInfo {
        let (motion, member) = (&self.motions[index], &self.members[index]);
        EnemyInfo {
            id: motion.id,
            feet: motion.feet,
            yaw: yaw_of(motion.facing),
            state: member.brain.state(),
            health: member.health.current(),
            target: member.brain.target(),
            home: member.brain.home().unwrap_or(motion.feet),
            tint: self.looks[index].tint,
            distance_left: member.distance_left,
            attacks: (member.swings, member.brain.last_attack()),
            is_promoted: motion.presence == Presence::Promoted,
        }
    }

    /// Alive, or a corpse that is still there.
    pub fn get(&self, id: EnemyId) -> Option<EnemyInfo> {
        Some(self.info_at(self.index_of(id)?))
    }

    pub fn feet_of(&self, id: EnemyId) -> Option<Vec3> {
        Some(self.motions[self.index_of(id)?].feet)
    }

    pub fn all(&self) -> impl Iterator<Item = EnemyInfo> {
        (0..self.len()).map(|index| self.info_at(index))
    }

    pub fn promoted(&self) -> impl Iterator<Item = EnemyId> {
        self.motions.iter().filter(|motion| motion.presence == Presence::Promoted).map(|motion| motion.id)
    }

    /// With their feet. The order holds until the next tick or despawn.
    pub fn living(&self) -> impl Iterator<Item = (EnemyId, Vec3)> {
        self.motions
            .iter()
            .filter(|motion| motion.presence != Presence::Dead)
            .map(|motion| (motion.id, motion.feet))
    }

    pub fn set_tint(&mut self, id: EnemyId, tint: Vec3) -> bool {
        let Some(index) = self.index_of(id) else { return false };
        let status = self.members[index].status.as_deref_mut();
        self.looks[index].tint = tint * status.as_ref().map_or(Vec3::ONE, |own| own.status.tint());
        status.into_iter().for_each(|own| own.own_tint = tint);
        true
    }
}
