//! A horde's settings and its enemies, and what a host does to them between ticks.

use super::enemy::{Cue, EnemyId, HordeId, Look, Mind, Motion, Presence};
use super::events::{HordeEvent, Request};
use super::grid::Neighbour;
use super::ground::Ground;
use super::tree::{PointTree, spatial_key};
use crate::behavior::StateId;
use crate::body::Shape;
use crate::config::Config;
use crate::ids::ActorId;
use crate::locomotion::FlyVolume;
use crate::locomotion::Navigation;
use crate::math::{flat, forward_of, yaw_of};
use crate::nav::mesh::{GroundMotion, NONE, NavMesh};
use crate::perception::Actor;
use crate::random::Random;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// For this many seconds it knows where its attacker is, at any distance.
const PROVOKED_TIME: f32 = 5.0;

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
    pub tint: Vec3,
    pub is_lent: bool,
}

pub struct Horde {
    pub id: HordeId,
    pub config: Arc<Config>,
    pub shape: Shape,
    pub navigation: Navigation,
    /// The navigation layers that it may walk on.
    pub layers: u32,
    /// If set, it hunts only this one.
    pub target: Option<ActorId>,
    /// The space that it stays in, if it flies.
    pub fly_volume: Option<Arc<FlyVolume>>,
    /// From 0 to 1: how much darker than white the tint of a new enemy may be.
    pub tint_variation: f32,
    pub is_paused: bool,
    pub(crate) has_failed: bool,
    /// The simulation has dealt with this many of the events.
    pub(crate) events_resolved: usize,
    /// Its enemies decide nothing, and go where snapshots say.
    pub is_remote: bool,
    /// The host takes these.
    pub events: Vec<HordeEvent>,
    /// These three have one entry for each enemy, and are kept roughly in spatial order.
    pub(super) motions: Vec<Motion>,
    pub(super) minds: Vec<Mind>,
    pub(super) looks: Vec<Look>,
    pub(super) last_id: u32,
    pub(super) random: Random,
    pub(super) tree: PointTree,
    pub(super) tree_is_current: bool,
    /// How many have been put out of order since the last sorting.
    pub(super) strays: usize,
    pub(super) work: Work,
    indices: FxHashMap<EnemyId, u32>,
    corpses: usize,
}

/// What one tick leaves for the next.
#[derive(Default)]
pub(super) struct Work {
    pub tick: u32,
    pub neighbours: Vec<Neighbour>,
    /// For each batch.
    pub requests: Vec<Vec<(u32, Request)>>,
    /// Whom someone is attacking, and for how many more seconds.
    pub turns: Vec<(ActorId, f32)>,
    pub ground: Ground,
    /// The version and the revision of the floor that the spots are on.
    pub floor: (u32, u32),
    /// The enemy who is served first, since the budgets ran out there.
    pub first_served: u32,
    pub leaving: Vec<EnemyId>,
    order: Vec<u64>,
}

impl Horde {
    /// The living and the corpses together.
    pub const MOST_ENEMIES: usize = 200_000;

    pub fn new(id: HordeId, config: Arc<Config>, seed: u64) -> Self {
        Self {
            id,
            config,
            shape: Shape::default(),
            navigation: Navigation::default(),
            layers: 1,
            target: None,
            fly_volume: None,
            tint_variation: 0.0,
            is_paused: false,
            has_failed: false,
            events_resolved: 0,
            is_remote: false,
            events: Vec::new(),
            motions: Vec::new(),
            minds: Vec::new(),
            looks: Vec::new(),
            last_id: 0,
            random: Random::new(seed),
            tree: PointTree::default(),
            tree_is_current: false,
            strays: 0,
            work: Work::default(),
            indices: FxHashMap::default(),
            corpses: 0,
        }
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
        let mut mind = Mind::new(feet, self.config.life.max_health, Random::new(self.random.seed()));
        mind.state_time = mind.random.between(self.config.roam.idle_time_min, self.config.roam.idle_time_max);
        let shade = Vec3::from_array([(); 3].map(|()| mind.random.unit())) * 0.4 + mind.random.unit() * 0.6;
        self.indices.insert(id, self.len() as u32);
        if self.minds.len() == self.minds.capacity() {
            // Doubling would leave up to half of the memory unused.
            let more = self.minds.len() / 8 + 64;
            self.minds.reserve_exact(more);
            self.motions.reserve_exact(more);
            self.looks.reserve_exact(more);
        }
        self.looks.push(Look::new(facing, 1.0 - shade * self.tint_variation, mind.random.unit()));
        self.motions.push(Motion::new(id, feet, facing));
        self.minds.push(mind);
        (self.strays, self.tree_is_current) = (self.strays + 1, false);
        self.len() - 1
    }

    /// False if there is no such enemy.
    pub fn despawn(&mut self, id: EnemyId) -> bool {
        let Some(index) = self.indices.remove(&id) else { return false };
        self.corpses -= usize::from(self.motions.swap_remove(index as usize).presence == Presence::Dead);
        self.minds.swap_remove(index as usize);
        self.looks.swap_remove(index as usize);
        if let Some(moved) = self.motions.get(index as usize) {
            self.indices.insert(moved.id, index);
        }
        (self.strays, self.tree_is_current) = (self.strays + 1, false);
        true
    }

    pub fn clear(&mut self) {
        (self.motions, self.minds, self.looks, self.indices, self.corpses) = Default::default();
        self.tree_is_current = false;
    }

    pub(super) fn index_of(&self, id: EnemyId) -> Option<usize> {
        self.indices.get(&id).map(|index| *index as usize)
    }

    fn living_index(&self, id: EnemyId) -> Option<usize> {
        self.index_of(id).filter(|index| self.motions[*index].presence != Presence::Dead)
    }

    pub(super) fn info_at(&self, index: usize) -> EnemyInfo {
        let (motion, mind) = (&self.motions[index], &self.minds[index]);
        EnemyInfo {
            id: motion.id,
            feet: motion.feet,
            yaw: yaw_of(motion.facing),
            state: mind.state,
            health: mind.health.min(self.config.life.max_health),
            target: mind.target,
            tint: self.looks[index].tint,
            is_lent: motion.presence == Presence::Lent,
        }
    }

    /// Alive, or a corpse that is still there.
    pub fn get(&self, id: EnemyId) -> Option<EnemyInfo> {
        Some(self.info_at(self.index_of(id)?))
    }

    pub fn all(&self) -> impl Iterator<Item = EnemyInfo> {
        (0..self.len()).map(|index| self.info_at(index))
    }

    /// With their feet. The order holds until the next tick or despawn.
    pub fn living(&self) -> impl Iterator<Item = (EnemyId, Vec3)> {
        self.motions
            .iter()
            .filter(|motion| motion.presence != Presence::Dead)
            .map(|motion| (motion.id, motion.feet))
    }

    pub fn set_tint(&mut self, id: EnemyId, tint: Vec3) -> bool {
        self.index_of(id).map(|index| self.looks[index].tint = tint).is_some()
    }

    pub(super) fn as_actor(&self, motion: &Motion) -> Actor {
        let mut actor = Actor::new(motion.feet, self.shape);
        (actor.faction, actor.velocity) = (self.config.senses.faction, flat(motion.velocity));
        actor.flies = self.config.motion.flies();
        actor
    }

    /// `attacker` is a foe and where that stands. False if the enemy is dead or gone.
    pub fn damage(&mut self, id: EnemyId, amount: f32, attacker: Option<(ActorId, Vec3)>) -> bool {
        let Some(index) = self.living_index(id) else { return false };
        let (motion, mind, config) = (&mut self.motions[index], &mut self.minds[index], &*self.config);
        mind.health = (mind.health.min(config.life.max_health) - amount).max(0.0);
        if mind.health == 0.0 {
            self.kill(index);
            return true;
        }
        motion.cue = if mind.swing.is_some() { Cue::Flash } else { Cue::Hit };
        let is_free = mind.target.is_none() || mind.state != StateId::Attack && self.target.is_none();
        if let Some((attacker, at)) =
            attacker.filter(|it| config.senses.retaliates && (is_free || mind.target == Some(it.0)))
        {
            (mind.target, mind.goal, mind.unsensed_time, mind.sense_in) =
                (Some(attacker), at, -PROVOKED_TIME, 0.0);
            motion.interrupt();
        }
        let nerve = &config.nerve;
        if nerve.stagger_threshold > 0.0 && amount >= nerve.stagger_threshold && mind.stagger_cooldown <= 0.0
        {
            let away = attacker.map_or(Vec2::ZERO, |(_, at)| flat(motion.feet - at).normalize_or_zero());
            self.stagger(index, away * nerve.stagger_distance);
        }
        true
    }

    /// Staggers it, and slides it this far along the ground.
    pub fn knock_back(&mut self, id: EnemyId, push: Vec3) -> bool {
        let (index, scale) = (self.living_index(id), self.config.nerve.knockback_scale);
        index.filter(|_| scale > 0.0).into_iter().for_each(|index| self.stagger(index, flat(push) * scale));
        index.is_some()
    }

    fn stagger(&mut self, index: usize, push: Vec2) {
        let (motion, mind, nerve) = (&mut self.motions[index], &mut self.minds[index], &self.config.nerve);
        (mind.state, mind.state_time, mind.swing) = (StateId::Stagger, nerve.stagger_time, None);
        (mind.shove, mind.stagger_cooldown) =
            (mind.shove + push, nerve.stagger_time + nerve.stagger_cooldown);
        motion.cue = Cue::Hit;
        motion.interrupt();
    }

    pub(super) fn kill(&mut self, index: usize) {
        let (motion, mind) = (&mut self.motions[index], &mut self.minds[index]);
        (mind.state, mind.state_time, mind.health, mind.target) =
            (StateId::Dead, self.config.life.corpse_time, 0.0, None);
        (motion.presence, motion.cue, motion.velocity) = (Presence::Dead, Cue::Flash, Vec3::ZERO);
        motion.interrupt();
        self.corpses += 1;
        self.events.push(HordeEvent::Died(motion.id, motion.feet));
    }

    /// Hands an enemy to the host, or tells what the host has done with it since. It keeps its id.
    pub fn lend(
        &mut self,
        id: EnemyId,
        (feet, yaw): (Vec3, f32),
        health: f32,
        state: StateId,
        target: Option<ActorId>,
    ) {
        let Some(index) = self.living_index(id) else { return };
        let (motion, mind) = (&mut self.motions[index], &mut self.minds[index]);
        (motion.feet, motion.facing, motion.velocity, motion.presence) =
            (feet, forward_of(yaw), Vec3::ZERO, Presence::Lent);
        (mind.health, mind.state, mind.target) = (health, state, target);
        self.tree_is_current = false;
        if health <= 0.0 {
            self.kill(index);
            self.despawn(id);
        }
    }

    pub fn take_back(&mut self, id: EnemyId) {
        let Some(index) = self.living_index(id) else { return };
        let (motion, mind) = (&mut self.motions[index], &mut self.minds[index]);
        let state = if mind.target.is_some() { StateId::Pursuit } else { StateId::Idle };
        let fresh = Mind::new(motion.feet, mind.health, mind.random.clone());
        *mind = Mind { state, target: mind.target, home: mind.home, sees: true, ..fresh };
        self.looks[index].facing = motion.facing;
        *motion = Motion::new(id, motion.feet, motion.facing);
    }

    /// Takes all along with ground that has moved.
    pub(crate) fn carry(&mut self, mesh: &NavMesh, ground: &GroundMotion) {
        for (motion, mind) in self.motions.iter_mut().zip(&mut self.minds) {
            let Some(carried) =
                ground.carry_on(mesh, mind.spot.triangle).filter(|_| mind.spot.triangle != NONE)
            else {
                continue;
            };
            (motion.feet, mind.spot.at) = (carried(motion.feet), carried(mind.spot.at));
            (mind.goal, mind.home) = (carried(mind.goal), carried(mind.home));
            mind.forget_route();
        }
    }

    /// Neighbours in space then share cache lines, and the chunks that are drawn are compact.
    pub(super) fn sort(&mut self) {
        let order = &mut self.work.order;
        order.clear();
        order.extend(
            self.motions
                .iter()
                .zip(0..)
                .map(|(motion, index)| u64::from(spatial_key(motion.feet)) << 32 | index),
        );
        order.sort_unstable();
        for start in 0..order.len() {
            let mut place = start;
            loop {
                let source = std::mem::replace(&mut order[place], place as u64) as u32 as usize;
                if source == start || source == place {
                    break;
                }
                self.motions.swap(place, source);
                self.minds.swap(place, source);
                self.looks.swap(place, source);
                place = source;
            }
        }
        self.indices.extend(self.motions.iter().map(|motion| motion.id).zip(0..));
        (self.strays, self.tree_is_current) = (0, false);
    }
}
