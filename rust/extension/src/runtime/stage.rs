//! Everything that the brains of one `World3D` share.

use super::actors::Actors;
use super::monitors::Figures;
use super::pools::Pools;
use super::projectiles::Projectiles;
use super::rays::Rays;
use crate::convert::{actor_instance, lookup};
use crate::navigation::MapCopy;
use crate::pawn::{Pawn, Ticket};
use crate::report;
use enemy_ai_core::behavior::Brain;
use enemy_ai_core::combat::AttackTokens;
use enemy_ai_core::ids::{ActorId, TargetGroupId};
use enemy_ai_core::perception::{Sound, Sounds};
use enemy_ai_core::spatial::Crowd;
use glam::Vec3;
use godot::classes::World3D;
use godot::prelude::*;
use std::rc::Rc;

/// Ticks without any user before a stage sleeps.
const AWAKE_TICKS: u32 = 2;

pub struct Stage {
    pub world: InstanceId,
    /// How long it has been awake, in seconds.
    pub time: f64,
    pub maps: Vec<MapCopy>,
    pub crowd: Crowd,
    pub actors: Actors,
    pub pools: Pools,
    pub rays: Rays,
    pub turns: AttackTokens,
    pub sounds: Sounds,
    pub projectiles: Projectiles,
    roster: Vec<(Rc<Pawn>, Ticket, Option<Rid>)>,
    /// The first who found a budget spent goes first in the next tick, so nobody starves.
    first_in_line: usize,
    idle_ticks: u32,
    warned: Vec<String>,
}

impl Stage {
    pub fn new(world: &Gd<World3D>) -> Self {
        Self {
            world: world.instance_id(),
            time: 0.0,
            maps: Vec::new(),
            crowd: Crowd::default(),
            actors: Actors::new(world.instance_id()),
            pools: Pools::default(),
            rays: Rays::new(world.get_space()),
            turns: AttackTokens::default(),
            sounds: Sounds::default(),
            projectiles: Projectiles::default(),
            roster: Vec::new(),
            first_in_line: 0,
            idle_ticks: 0,
            warned: Vec::new(),
        }
    }

    pub fn wake(&mut self) -> &mut Self {
        if std::mem::take(&mut self.idle_ticks) > AWAKE_TICKS {
            self.maps.iter_mut().for_each(|map| map.update(0.0));
        }
        self
    }

    pub fn add(&mut self, pawn: Rc<Pawn>, ticket: Ticket, collider: Option<Rid>) {
        if let Some(body) = collider {
            self.rays.see_through(body);
        }
        self.roster.push((pawn, ticket, collider));
    }

    /// The place in `maps` of a map's copy, made on first use.
    #[inline]
    pub fn map_index(&mut self, map: Rid) -> usize {
        self.maps.iter().position(|copy| copy.map == map).unwrap_or_else(|| {
            self.maps.push(MapCopy::new(map));
            self.maps.len() - 1
        })
    }

    /// A pool that nobody wanted before is listed at once, so that a first look finds it.
    pub fn want_pool(&mut self, id: TargetGroupId, at: Vec3, range: f32) {
        if self.pools.want(id, at, range)
            && let Some(tree) = super::scene_tree()
        {
            self.pools.refresh(&tree, 0.0, &mut self.actors, &mut self.rays);
        }
    }

    pub fn watch_acquaintances(&mut self, brain: &Brain) {
        brain.acquaintances().filter_map(actor_instance).for_each(|id| self.actors.watch(id, &mut self.rays));
    }

    pub fn forget(&self, id: ActorId) {
        if self.actors.cast.keep(id) {
            self.roster.iter().for_each(|entry| entry.0.forget(id));
        }
    }

    /// False if there are too many. Where nobody listens, a sound is not kept for later.
    pub fn make_sound(&mut self, sound: Sound) -> bool {
        self.idle_ticks > AWAKE_TICKS || self.sounds.make(sound)
    }

    /// A mistake that a thousand enemies share is still one warning.
    pub fn warn_once(&mut self, object: InstanceId, message: &str) {
        if !self.warned.iter().any(|said| said == message) {
            self.warned.push(message.into());
            report::warn(object, message);
        }
    }

    /// Returns false once its world is gone.
    pub fn tick(&mut self, tree: &Gd<SceneTree>, delta: f32, outbox: &mut Vec<Rc<Pawn>>) -> bool {
        if lookup::<World3D>(Some(self.world)).is_none() {
            return false;
        }
        for (.., collider) in self.roster.extract_if(.., |(pawn, ticket, _)| !pawn.holds(*ticket)) {
            if let Some(body) = collider {
                self.rays.stop_seeing_through(body);
            }
        }
        self.idle_ticks = if self.roster.is_empty() && self.projectiles.is_empty() {
            self.idle_ticks.saturating_add(1)
        } else {
            0
        };
        if self.idle_ticks > AWAKE_TICKS {
            if self.idle_ticks == AWAKE_TICKS + 1 {
                self.fall_asleep();
            }
            return true;
        }
        self.time += f64::from(delta);
        self.maps.retain(MapCopy::still_exists);
        for map in &mut self.maps {
            map.update(delta);
            map.terrain.begin_tick();
        }
        self.rays.begin_tick(self.roster.len());
        self.actors.observe(delta, tree.is_paused(), &mut self.rays);
        self.pools.refresh(tree, delta, &mut self.actors, &mut self.rays);
        self.crowd.begin_tick();
        self.turns.begin_tick(delta);
        self.sounds.begin_tick();

        let roster = std::mem::take(&mut self.roster);
        let first = std::mem::take(&mut self.first_in_line).min(roster.len());
        let mut refused = None;
        for index in (first..roster.len()).chain(0..first) {
            let (pawn, ticket, _) = &roster[index];
            if pawn.holds(*ticket) && pawn.tick(self, delta) {
                outbox.push(pawn.clone());
            }
            if refused.is_none() && (self.rays.refused || self.maps.iter().any(|map| map.terrain.refused)) {
                refused = Some(index);
            }
        }
        self.first_in_line = refused.unwrap_or(0);
        self.roster = roster;
        true
    }

    pub fn pawns(&self) -> Vec<Rc<Pawn>> {
        self.roster
            .iter()
            .filter(|(pawn, ticket, _)| pawn.holds(*ticket))
            .map(|entry| entry.0.clone())
            .collect()
    }

    pub fn add_figures(&self, figures: &mut Figures) {
        if !self.roster.is_empty() {
            figures.agents += self.roster.len();
            figures.rays += self.rays.cast_this_tick;
            figures.path_queries += self.maps.iter().map(|map| map.terrain.searches).sum::<u32>();
        }
    }

    /// The maps are kept, since a pause between two waves should not cost a new copy.
    fn fall_asleep(&mut self) {
        self.warned.clear();
        self.pools = Pools::default();
        self.actors = Actors::new(self.world);
        self.rays.forget_bodies();
        (self.crowd, self.turns, self.sounds) = Default::default();
        self.maps.iter_mut().for_each(|map| map.missing_for = 0.0);
    }
}
