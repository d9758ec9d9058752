//! The navmesh of a map's copy, which is that of the game's own regions.

use super::regions::{Regions, Unreadable};
use super::server::Server;
use crate::space::map_copy::MapKey;
use crate::space::rays::RayHit;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::base::workers::Workers;
use enemy_ai_core::world::nav::mesh::{MeshEdit, NavMesh, Tolerances};
use enemy_ai_core::world::nav::{Floor, NavWorld};
use glam::Vec3;
use godot::classes::NavigationServer3D;
use godot::prelude::*;
use std::sync::Arc;

const DEFAULT_STEP_HEIGHT: f32 = 0.5;
/// Listing the regions is spread over as many ticks as it takes at this many a tick, or at this many once the
/// engine has said that something changed.
const LISTED_IN_A_TICK: usize = 32;
const LISTED_AFTER_A_CHANGE: usize = 500;
/// However few they are, they are listed no more often without such a word, in ticks.
const LEAST_LISTING_TICKS: usize = 6;

pub(super) struct Floor3D {
    map: Rid,
    tolerances: Tolerances,
    listed_iteration: u32,
    since_listing: usize,
    regions: Regions,
}

impl Floor3D {
    pub fn new(key: &MapKey, _world: InstanceId) -> Self {
        Self {
            map: key.map,
            tolerances: Tolerances::default(),
            listed_iteration: 0,
            since_listing: 0,
            regions: Regions::default(),
        }
    }

    pub fn step_height(&self) -> f32 {
        self.regions.bake.step_height.max(DEFAULT_STEP_HEIGHT)
    }

    pub fn baked_radius(&self) -> Option<f32> {
        Some(self.regions.bake.radius)
    }

    /// The game's bake says where there is ground.
    pub fn cover(&mut self, _: Bounds, _: &Workers) -> Option<MeshEdit> {
        None
    }

    /// Whether it will make the navmesh go round what a ray has met.
    pub fn takes_in(&mut self, _: &RayHit) -> bool {
        false
    }

    pub fn drop_past_level(&mut self, nav: &mut NavWorld) {
        if nav.mesh().is_some() && self.regions.have_all_gone() {
            self.start_over(nav, Floor::Missing);
        }
    }

    fn start_over(&mut self, nav: &mut NavWorld, floor: Floor) {
        nav.set_floor(floor);
        self.regions.forget();
    }

    /// Returns whether any ground has moved. Regions are read from their nodes, so a navmesh is usable before the server
    /// has synced it.
    pub fn read(&mut self, nav: &mut NavWorld, is_tick: bool, _: &Workers, edit: &mut MeshEdit) -> bool {
        self.regions.follow(edit);
        let has_moved = !edit.is_empty();
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        let wait = match self.regions.count {
            _ if !is_tick || self.regions.is_reading || !nav.has_floor() => 0,
            count if iteration != self.listed_iteration => count / LISTED_AFTER_A_CHANGE,
            count => (count / LISTED_IN_A_TICK).max(LEAST_LISTING_TICKS),
        };
        self.since_listing += 1;
        if self.since_listing > wait {
            (self.listed_iteration, self.since_listing) = (iteration, 0);
            self.list(nav, edit);
        }
        has_moved
    }

    fn list(&mut self, nav: &mut NavWorld, edit: &mut MeshEdit) {
        let tolerances = read_tolerances(self.map);
        if std::mem::replace(&mut self.tolerances, tolerances) != tolerances {
            self.start_over(nav, Floor::Missing);
        }
        match self.regions.list(self.map, tolerances, nav.mesh().is_none(), edit) {
            Err(Unreadable) if self.listed_iteration > 0 && !matches!(nav.floor(), Floor::Server(_)) => {
                self.start_over(nav, Floor::Server(Box::new(Server::new(self.map))))
            }
            Err(Unreadable) => {}
            Ok(()) if self.regions.have_all_gone() && nav.has_floor() => self.start_over(nav, Floor::Missing),
            Ok(()) if self.regions.have_all_gone() || nav.mesh().is_some() => {}
            Ok(()) => nav.set_floor(Floor::Mesh(Arc::new(NavMesh::empty(tolerances)))),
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
