//! The copy of a map of `NavigationServer3D`.

use super::avoidance::Avoiders;
use super::floor::Floor3D;
use super::links::Links;
use super::obstacles::{Carrier, Obstacles};
use super::solids::Solids;
use super::volumes;
use crate::space::map_copy::{MapCopy, MapKey};
use crate::space::placed::Placing;
use crate::space::rays::Rays;
use crate::support::convert::{actor_id, lookup};
use crate::support::{report, scene};
use enemy_ai_core::base::math::{Bounds, flat_distance};
use enemy_ai_core::brain::MapId;
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::nav::mesh::{GroundMotion, MeshEdit, NONE};
use enemy_ai_core::world::nav::obstacles::{Access, MovingObstacles, ObstacleId};
use enemy_ai_core::world::nav::{Floor, NavWorld};
use glam::Vec3;
use godot::classes::NavigationServer3D;
use godot::prelude::*;
use std::collections::VecDeque;

/// Those who may be hunted are looked for this seldom, in ticks.
const CENSUS_TICKS: u8 = 15;
/// A wall is followed from block to block with at most this many rays.
const MOST_BLOCKS: usize = 128;
/// A hit is on the floor if that is this near to the side, and this near above or below. In metres.
const ON_FLOOR: f32 = 0.05;
const FLOOR_REACH: f32 = 1.0;

pub struct MapCopy3D {
    key: MapKey,
    id: MapId,
    missing_for: f32,
    idle_time: f32,
    until_census: u8,
    ground: GroundMotion,
    world: InstanceId,
    floor: Floor3D,
    floor_version: u32,
    links: Links,
    obstacles: Obstacles,
    solids: Solids,
    avoiders: Avoiders,
    wanted_obstacles: Vec<ObstacleId>,
    /// Those that are on the mesh, in rising order.
    volumes: Vec<ObstacleId>,
    has_warned: bool,
}

impl MapCopy3D {
    pub fn new(key: MapKey, id: MapId, world: InstanceId) -> Self {
        Self {
            floor: Floor3D::new(&key, world),
            floor_version: 0,
            key,
            id,
            missing_for: 0.0,
            idle_time: 0.0,
            until_census: 0,
            ground: GroundMotion::default(),
            world,
            links: Links::default(),
            obstacles: Obstacles::default(),
            solids: Solids::default(),
            avoiders: Avoiders::default(),
            wanted_obstacles: Vec::new(),
            volumes: Vec::new(),
            has_warned: false,
        }
    }

    /// Links and solids go with the navmesh that they were on.
    fn follow_floor(&mut self, nav: &NavWorld) {
        if std::mem::replace(&mut self.floor_version, nav.version()) != nav.version() {
            (self.links, self.solids) = Default::default();
        }
    }

    fn place_obstacles(&mut self, sim: &mut Simulation, delta: f32) {
        let Some(mesh) = sim.nav(self.id).mesh() else { return self.warn_of_volumes(sim.nav(self.id)) };
        let carried = |point| self.ground.carry(mesh, point);
        if !self.ground.is_still() {
            self.solids.carry(carried, |id| mesh.obstacle(id).cloned());
        }
        let mut placing = Placing { mesh, edit: MeshEdit::default(), wanted: &mut self.wanted_obstacles };
        volumes::place(self.world, &mut placing);
        self.volumes.clone_from(placing.wanted);
        self.solids.place(&mut placing);
        let carrier = |id| {
            sim.find_agent(id)
                .map(|_| Carrier::Agent)
                .or(sim.actors().contains(id).then_some(Carrier::Target))
        };
        let moving =
            self.obstacles.update((self.key.map, delta.max(f32::EPSILON)), &carrier, carried, &mut placing);
        let edit = placing.finish();
        if !edit.is_empty() {
            sim.edit_map(self.id, edit);
        }
        sim.nav_mut(self.id).set_moving_obstacles((!moving.is_empty()).then(|| MovingObstacles::new(moving)));
    }

    fn warn_of_volumes(&mut self, nav: &NavWorld) {
        if let Some(volume) = (matches!(nav.floor(), Floor::Server(_)) && !self.has_warned)
            .then(|| volumes::first_in(self.world))
            .flatten()
        {
            self.has_warned = true;
            report::warn(
                volume,
                "doors and volumes do nothing on this map, because a navmesh was given directly to NavigationServer3D. Give it to a NavigationRegion3D instead.",
            );
        }
    }
}

impl MapCopy for MapCopy3D {
    fn key(&self) -> &MapKey {
        &self.key
    }

    fn idle_time(&self) -> f32 {
        self.idle_time
    }

    fn note_use(&mut self) {
        self.idle_time = 0.0;
    }

    fn cover(&mut self, area: Bounds, sim: &mut Simulation) {
        #[cfg(not(d3))]
        self.floor.read_ledges(self.id, sim, None, false);
        if let Some(edit) = self.floor.cover(area, sim.workers()) {
            sim.edit_map(self.id, edit);
        }
    }

    fn id(&self) -> MapId {
        self.id
    }

    fn missing_for(&self) -> f32 {
        self.missing_for
    }

    fn reset_missing_time(&mut self) {
        self.missing_for = 0.0;
    }

    fn ground(&self) -> &GroundMotion {
        &self.ground
    }

    fn step_height(&self) -> f32 {
        self.floor.step_height()
    }

    fn baked_radius(&self, nav: &NavWorld) -> Option<f32> {
        nav.mesh().and(self.floor.baked_radius())
    }

    fn has_avoiders_near(&self, point: Vec3) -> bool {
        self.avoiders.any_is_near(point)
    }

    fn still_exists(&self) -> bool {
        NavigationServer3D::singleton().get_maps().contains(self.key.map)
    }

    fn drop_past_level(&mut self, nav: &mut NavWorld) {
        self.floor.drop_past_level(nav);
    }

    fn update(&mut self, sim: &mut Simulation, delta: f32, rays: Option<&mut dyn Rays>) {
        self.idle_time += delta * f32::from(!sim.is_game_paused);
        self.until_census = self.until_census.checked_sub(1).unwrap_or(CENSUS_TICKS);
        if self.until_census == 0 && self.key.traveller.is_some() {
            self.cover(sim.actors().whereabouts(), sim);
        }
        let (workers, mut edit) = (sim.workers().clone(), MeshEdit::default());
        let nav = sim.nav_mut(self.id);
        self.floor.drop_past_level(nav);
        self.missing_for =
            if nav.has_floor() || nav.awaits_ledges() { 0.0 } else { self.missing_for + delta };
        self.avoiders.update(self.key.map);
        let has_moved = self.floor.read(nav, rays.is_some(), &workers, &mut edit);
        self.follow_floor(nav);
        if nav.mesh().is_some() {
            self.links.follow(self.key.map, has_moved, &mut edit);
        }
        self.ground = if edit.is_empty() { GroundMotion::default() } else { sim.edit_map(self.id, edit) };
        #[cfg(not(d3))]
        self.floor.read_ledges(
            self.id,
            sim,
            rays.is_some().then_some(delta * f32::from(!sim.is_game_paused)),
            true,
        );
        rays.into_iter().for_each(|rays| self.solids.check(rays));
        self.place_obstacles(sim, delta);
    }

    fn catch_up_with_volumes(&mut self, sim: &mut Simulation) {
        #[cfg(not(d3))]
        self.floor.catch_up_with_ledges(self.id, sim);
        let Some(mesh) = sim.nav(self.id).mesh() else { return };
        let before = std::mem::take(&mut self.volumes);
        let mut placing = Placing { mesh, edit: MeshEdit::default(), wanted: &mut self.volumes };
        volumes::place(self.world, &mut placing);
        for gone in before.into_iter().filter(|id| placing.wanted.binary_search(id).is_err()) {
            placing.edit.set_obstacle(gone, None);
        }
        let edit = placing.edit;
        if !edit.is_empty() {
            sim.edit_map(self.id, edit);
        }
    }

    fn learn_solid(&mut self, ray: [Vec3; 2], mask: u32, sim: &Simulation, rays: &mut dyn Rays) {
        let is_someone = |node: Gd<Node>| {
            let id = actor_id(node.instance_id());
            node.is_class("SoftBody3D") || sim.find_agent(id).is_some() || sim.actors().contains(id)
        };
        // A wall that was baked is not on the navmesh.
        let is_unbaked = |point: Vec3| {
            let floor = sim.nav(self.id).locate(point, Access::from(u32::MAX).without_obstacles());
            floor.triangle != NONE
                && flat_distance(floor.at, point) < ON_FLOOR
                && (floor.at.y - point.y).abs() < FLOOR_REACH
        };
        // A crowd would be through the other blocks of a wall before each had been felt.
        let mut leads = VecDeque::from([ray]);
        for followed in 0..MOST_BLOCKS {
            let Some(ray) = leads.pop_front() else { return };
            let hit = rays.hit(ray, mask).filter(|hit| {
                (followed == 0 || is_unbaked(hit.point))
                    && !volumes::is_door_leaf(self.world, hit.point)
                    && !lookup::<Node>(hit.collider)
                        .is_some_and(|collider| scene::ancestry(collider).any(is_someone))
                    && !self.floor.takes_in(hit)
            });
            leads.extend(hit.and_then(|hit| self.solids.learn(ray, hit, rays)).into_iter().flatten());
        }
    }
}
