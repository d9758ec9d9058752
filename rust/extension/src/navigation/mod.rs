//! Keeps the core's terrain in step with a navigation map.

mod reader;
mod server;

use crate::convert::{lookup, to_core};
use enemy_ai_core::background::Background;
use enemy_ai_core::nav::Floor;
use enemy_ai_core::nav::mesh::{MeshSource, NavMesh};
use enemy_ai_core::terrain::Terrain as NavWorld;
use glam::Vec3;
use godot::classes::{NavigationLink3D, NavigationServer3D};
use godot::prelude::*;
use reader::{Reader, Reading};
use std::sync::Arc;

/// Polygons copied in a tick, and polygons that the worker thread is given a tick for.
const READ_BUDGET: usize = 1500;
const BUILT_IN_A_TICK: usize = 500;
const DEFAULT_STEP_HEIGHT: f32 = 0.5;

pub struct MapCopy {
    pub map: Rid,
    pub terrain: NavWorld,
    /// How long it has been without any navmesh.
    pub missing_for: f32,
    reader: Reader,
    copied_iteration: Option<u32>,
    reading: bool,
    building: Option<Background<NavMesh>>,
}

impl MapCopy {
    pub fn new(map: Rid) -> Self {
        let (terrain, reader) = (NavWorld::default(), Reader::default());
        let mut copy = Self {
            map,
            terrain,
            missing_for: 0.0,
            reader,
            copied_iteration: None,
            reading: false,
            building: None,
        };
        copy.update(0.0);
        copy
    }

    pub fn has_floor(&self) -> bool {
        !matches!(self.terrain.floor(), Floor::Missing)
    }

    /// The highest step that any of its bakes may have called walkable.
    pub fn step_height(&self) -> f32 {
        self.reader.step_height.max(DEFAULT_STEP_HEIGHT)
    }

    pub fn baked_radius(&self) -> Option<f32> {
        self.terrain.mesh().map(|_| self.reader.agent_radius)
    }

    pub fn still_exists(&self) -> bool {
        NavigationServer3D::singleton().get_maps().contains(self.map)
    }

    /// After a change of level, nothing may be placed or routed on the old one's floor.
    pub fn drop_past_level(&mut self) {
        if self.terrain.mesh().is_some() && self.reader.has_lost_every_region() {
            self.terrain.set_floor(Floor::Missing);
            (self.reader, self.building) = (Reader::default(), None);
        }
    }

    pub fn update(&mut self, delta: f32) {
        self.drop_past_level();
        self.missing_for = if self.has_floor() { 0.0 } else { self.missing_for + delta };
        if let Some(building) = &mut self.building {
            if let Some(mesh) = building.poll() {
                self.building = None;
                self.terrain.set_floor(Floor::Mesh(Arc::new(mesh)));
            }
            return;
        }
        // Regions are read directly, so a first navmesh is usable before the server has synced it.
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        let changed = self.copied_iteration.replace(iteration) != Some(iteration);
        if !(changed || self.reading || !self.has_floor()) {
            return;
        }
        // A new level is copied in one go, while it is still loading. A rebake is spread out.
        let new_level = self.terrain.mesh().is_none();
        let reading = self.reader.read(self.map, if new_level { usize::MAX } else { READ_BUDGET });
        self.reading = matches!(reading, Reading::Unfinished);
        match reading {
            Reading::Unfinished | Reading::Unchanged => {}
            Reading::Empty if self.has_floor() => self.terrain.set_floor(Floor::Missing),
            Reading::Empty => {}
            Reading::Unreadable if iteration > 0 => {
                self.terrain.set_floor(Floor::Server(Box::new(server::Server::new(self.map))))
            }
            Reading::Unreadable => {}
            Reading::Done(source) if new_level => {
                self.terrain.set_floor(Floor::Mesh(Arc::new(NavMesh::build(&source))))
            }
            Reading::Done(source) => self.build_in_background(source),
        }
    }

    fn build_in_background(&mut self, source: MeshSource) {
        let ticks = 1 + source.polygon_count() / BUILT_IN_A_TICK;
        self.building = Some(Background::start(ticks as u32, move || NavMesh::build(&source)));
    }
}

/// The node of the link whose ends are nearest to these.
pub fn link_between(map: Rid, from: Vec3, to: Vec3) -> Option<Gd<NavigationLink3D>> {
    let server = NavigationServer3D::singleton();
    let misfit = |link: &Rid| {
        let [start, end] =
            [server.link_get_start_position(*link), server.link_get_end_position(*link)].map(to_core);
        let reversed = if server.link_is_bidirectional(*link) {
            start.distance(to) + end.distance(from)
        } else {
            f32::MAX
        };
        reversed.min(start.distance(from) + end.distance(to))
    };
    let links = server.get_maps().contains(map).then(|| server.map_get_links(map))?;
    let nearest = links
        .iter_shared()
        .filter(|link| server.link_get_enabled(*link))
        .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))?;
    lookup(InstanceId::try_from_i64(server.link_get_owner_id(nearest) as i64))
}
