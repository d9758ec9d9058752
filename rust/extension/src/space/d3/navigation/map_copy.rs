//! The copy of a map of `NavigationServer3D`.

use super::avoidance::Avoiders;
use super::links::Links;
use super::obstacles::{Carrier, Obstacles};
use super::placed::Placing;
use super::regions::{Regions, Unreadable};
use super::server::Server;
use super::solids::Solids;
use super::volumes;
use crate::space::map_copy::MapCopy;
use crate::space::rays::Rays;
use crate::support::convert::{actor_id, lookup};
use crate::support::{report, scene};
use enemy_ai_core::base::math::flat_distance;
use enemy_ai_core::brain::MapId;
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::nav::mesh::{GroundMotion, MeshEdit, NONE, NavMesh, Tolerances};
use enemy_ai_core::world::nav::obstacles::{Access, MovingObstacles, ObstacleId};
use enemy_ai_core::world::nav::{Floor, NavWorld};
use glam::Vec3;
use godot::classes::NavigationServer3D;
use godot::prelude::*;
use std::collections::VecDeque;
use std::sync::Arc;

const DEFAULT_STEP_HEIGHT: f32 = 0.5;
/// Listing the regions is spread over as many ticks as it takes at this many a tick, or at this many once the
/// engine has said that something changed.
const LISTED_IN_A_TICK: usize = 32;
const LISTED_AFTER_A_CHANGE: usize = 500;
/// However few they are, they are listed no more often without such a word, in ticks.
const LEAST_LISTING_TICKS: usize = 6;

/// A wall is followed from block to block with at most this many rays.
const MOST_BLOCKS: usize = 128;
/// A hit is on the floor if that is this near to the side, and this near above or below. In metres.
const ON_FLOOR: f32 = 0.05;
const FLOOR_REACH: f32 = 1.0;

pub struct MapCopy3D {
    map: Rid,
    id: MapId,
    missing_for: f32,
    ground: GroundMotion,
    world: InstanceId,
    tolerances: Tolerances,
    listed_iteration: u32,
    since_listing: usize,
    regions: Regions,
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
    pub fn new(map: Rid, id: MapId, world: InstanceId) -> Self {
        Self {
            map,
            id,
            missing_for: 0.0,
            ground: GroundMotion::default(),
            world,
            tolerances: Tolerances::default(),
            listed_iteration: 0,
            since_listing: 0,
            regions: Regions::default(),
            links: Links::default(),
            obstacles: Obstacles::default(),
            solids: Solids::default(),
            avoiders: Avoiders::default(),
            wanted_obstacles: Vec::new(),
            volumes: Vec::new(),
            has_warned: false,
        }
    }

    fn start_over(&mut self, nav: &mut NavWorld, floor: Floor) {
        nav.set_floor(floor);
        self.regions.forget();
        (self.links, self.solids) = Default::default();
    }

    /// Regions are read from their nodes, so a navmesh is usable before the server has synced it.
    fn read_floor(&mut self, nav: &mut NavWorld, must_list: bool) -> MeshEdit {
        let mut edit = MeshEdit::default();
        self.regions.follow(&mut edit);
        let has_moved = !edit.is_empty();
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        let wait = match self.regions.count {
            _ if must_list || self.regions.is_reading || !nav.has_floor() => 0,
            count if iteration != self.listed_iteration => count / LISTED_AFTER_A_CHANGE,
            count => (count / LISTED_IN_A_TICK).max(LEAST_LISTING_TICKS),
        };
        self.since_listing += 1;
        if self.since_listing > wait {
            (self.listed_iteration, self.since_listing) = (iteration, 0);
            let tolerances = read_tolerances(self.map);
            if std::mem::replace(&mut self.tolerances, tolerances) != tolerances {
                self.start_over(nav, Floor::Missing);
            }
            match self.regions.list(self.map, tolerances, nav.mesh().is_none(), &mut edit) {
                Err(Unreadable) if iteration > 0 && !matches!(nav.floor(), Floor::Server(_)) => {
                    self.start_over(nav, Floor::Server(Box::new(Server::new(self.map))))
                }
                Err(Unreadable) => {}
                Ok(()) if self.regions.have_all_gone() && nav.has_floor() => {
                    self.start_over(nav, Floor::Missing)
                }
                Ok(()) if self.regions.have_all_gone() || nav.mesh().is_some() => {}
                Ok(()) => nav.set_floor(Floor::Mesh(Arc::new(NavMesh::empty(tolerances)))),
            }
        }
        if nav.mesh().is_some() {
            self.links.follow(self.map, has_moved, &mut edit);
        }
        edit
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
            self.obstacles.update((self.map, delta.max(f32::EPSILON)), &carrier, carried, &mut placing);
        let edit = placing.finish();
        if !edit.is_empty() {
            sim.edit_map(self.id, edit);
        }
        sim.nav_mut(self.id).set_moving_obstacles((!moving.is_empty()).then(|| MovingObstacles::new(moving)));
    }

    fn warn_of_volumes(&mut self, nav: &NavWorld) {
        if let Some(volume) =
            (nav.has_floor() && !self.has_warned).then(|| volumes::first_in(self.world)).flatten()
        {
            self.has_warned = true;
            report::warn(
                volume,
                "doors and volumes do nothing on this map, because a navmesh was given directly to NavigationServer3D. Give it to a NavigationRegion3D instead.",
            );
        }
    }
}

fn read_tolerances(map: Rid) -> Tolerances {
    let (server, mut tolerances) = (NavigationServer3D::singleton(), Tolerances::default());
    let (cell, cell_height) = (server.map_get_cell_size(map), server.map_get_cell_height(map));
    tolerances.weld_cell =
        Vec3::new(cell, cell_height, cell) * server.map_get_merge_rasterizer_cell_scale(map);
    tolerances.edge_margin = server.map_get_edge_connection_margin(map);
    tolerances.link_radius = server.map_get_link_connection_radius(map);
    tolerances
}

impl MapCopy for MapCopy3D {
    fn rid(&self) -> Rid {
        self.map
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
        self.regions.bake.step_height.max(DEFAULT_STEP_HEIGHT)
    }

    fn baked_radius(&self, nav: &NavWorld) -> Option<f32> {
        nav.mesh().map(|_| self.regions.bake.radius)
    }

    fn has_avoiders_near(&self, point: Vec3) -> bool {
        self.avoiders.any_is_near(point)
    }

    fn still_exists(&self) -> bool {
        NavigationServer3D::singleton().get_maps().contains(self.map)
    }

    fn drop_past_level(&mut self, nav: &mut NavWorld) {
        if nav.mesh().is_some() && self.regions.have_all_gone() {
            self.start_over(nav, Floor::Missing);
        }
    }

    fn update(&mut self, sim: &mut Simulation, delta: f32, rays: Option<&mut dyn Rays>) {
        let nav = sim.nav_mut(self.id);
        self.drop_past_level(nav);
        self.missing_for = if nav.has_floor() { 0.0 } else { self.missing_for + delta };
        self.avoiders.update(self.map);
        let edit = self.read_floor(nav, rays.is_none());
        self.ground = if edit.is_empty() { GroundMotion::default() } else { sim.edit_map(self.id, edit) };
        rays.into_iter().for_each(|rays| self.solids.check(rays));
        self.place_obstacles(sim, delta);
    }

    fn catch_up_with_volumes(&mut self, sim: &mut Simulation) {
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
            });
            leads.extend(hit.and_then(|hit| self.solids.learn(ray, hit, rays)).into_iter().flatten());
        }
    }
}
