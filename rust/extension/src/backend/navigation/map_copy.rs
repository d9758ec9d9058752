//! Keeps one of the simulation's maps in step with a navigation map.

use super::reader::{Reader, Reading};
use super::server::Server;
use enemy_ai_core::background::Background;
use enemy_ai_core::nav::mesh::{MeshSource, NavMesh};
use enemy_ai_core::nav::{Floor, NavWorld};
use enemy_ai_core::sim::MapId;
use godot::classes::NavigationServer3D;
use godot::prelude::*;
use std::sync::Arc;

/// Polygons copied in a tick, and polygons that the worker thread is given a tick for.
const READ_BUDGET: usize = 1500;
const BUILT_IN_A_TICK: usize = 500;
const DEFAULT_STEP_HEIGHT: f32 = 0.5;

pub struct MapCopy {
    pub map: Rid,
    pub id: MapId,
    /// How long it has been without any navmesh.
    pub missing_for: f32,
    reader: Reader,
    copied_iteration: Option<u32>,
    reading: bool,
    building: Option<Background<NavMesh>>,
}

impl MapCopy {
    pub fn new(map: Rid, id: MapId) -> Self {
        Self {
            map,
            id,
            missing_for: 0.0,
            reader: Reader::default(),
            copied_iteration: None,
            reading: false,
            building: None,
        }
    }

    /// The highest step that any of its bakes may have called walkable.
    pub fn step_height(&self) -> f32 {
        self.reader.step_height.max(DEFAULT_STEP_HEIGHT)
    }

    pub fn baked_radius(&self, nav: &NavWorld) -> Option<f32> {
        nav.mesh().map(|_| self.reader.agent_radius)
    }

    pub fn still_exists(&self) -> bool {
        NavigationServer3D::singleton().get_maps().contains(self.map)
    }

    /// After a change of level, nothing may be placed or routed on the old one's floor.
    pub fn drop_past_level(&mut self, nav: &mut NavWorld) {
        if nav.mesh().is_some() && self.reader.has_lost_every_region() {
            nav.set_floor(Floor::Missing);
            (self.reader, self.building) = (Reader::default(), None);
        }
    }

    pub fn update(&mut self, nav: &mut NavWorld, delta: f32) {
        self.drop_past_level(nav);
        self.missing_for = if nav.has_floor() { 0.0 } else { self.missing_for + delta };
        if let Some(building) = &mut self.building {
            if let Some(mesh) = building.poll() {
                self.building = None;
                nav.set_floor(Floor::Mesh(Arc::new(mesh)));
            }
            return;
        }
        // Regions are read directly, so a first navmesh is usable before the server has synced it.
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        let changed = self.copied_iteration.replace(iteration) != Some(iteration);
        if !(changed || self.reading || !nav.has_floor()) {
            return;
        }
        // A new level is copied in one go, while it is still loading. A rebake is spread out.
        let new_level = nav.mesh().is_none();
        let reading = self.reader.read(self.map, if new_level { usize::MAX } else { READ_BUDGET });
        self.reading = matches!(reading, Reading::Unfinished);
        match reading {
            Reading::Unfinished | Reading::Unchanged => {}
            Reading::Empty if nav.has_floor() => nav.set_floor(Floor::Missing),
            Reading::Empty => {}
            Reading::Unreadable if iteration > 0 => {
                nav.set_floor(Floor::Server(Box::new(Server::new(self.map))))
            }
            Reading::Unreadable => {}
            Reading::Done(source) if new_level => {
                nav.set_floor(Floor::Mesh(Arc::new(NavMesh::build(&source))))
            }
            Reading::Done(source) => self.build_in_background(source),
        }
    }

    fn build_in_background(&mut self, source: MeshSource) {
        let ticks = 1 + source.polygon_count() / BUILT_IN_A_TICK;
        self.building = Some(Background::start(ticks as u32, move || NavMesh::build(&source)));
    }
}
