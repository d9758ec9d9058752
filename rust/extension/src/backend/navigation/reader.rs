//! Copies a map's regions and links out of the engine, a limited number of polygons at a time.

use crate::convert::{lookup, to_affine, to_core};
use enemy_ai_core::nav::mesh::{LinkSource, MeshSource, Polygons, RegionSource};
use glam::Vec3;
use godot::classes::{NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub enum Reading {
    Unfinished,
    Unchanged,
    Empty,
    /// Some region was made directly on the server, as a `GridMap`'s are.
    Unreadable,
    Done(MeshSource),
}

/// A bake rewrites its resource in place, so a copy is recognised by its vertices.
struct Copy {
    vertices: PackedVector3Array,
    polygon_count: usize,
    polygons: Arc<Polygons>,
}

#[derive(Default)]
pub struct Reader {
    copies: FxHashMap<InstanceId, Copy>,
    /// The nodes of the regions that were read last.
    owners: Vec<InstanceId>,
    last_source: Option<MeshSource>,
    pub step_height: f32,
    /// The largest that any region was baked for.
    pub agent_radius: f32,
}

impl Reader {
    /// The nodes say so at once, where the server takes a tick or more to catch up.
    pub fn has_lost_every_region(&self) -> bool {
        !self.owners.iter().any(|owner| is_present(*owner))
    }

    pub fn read(&mut self, map: Rid, mut budget: usize) -> Reading {
        let server = NavigationServer3D::singleton();
        let last_source = self.last_source.take();
        let mut source = MeshSource::new(Vec::new());
        let mut in_use = Vec::new();
        self.owners.clear();
        (self.step_height, self.agent_radius) = (0.0, 0.0);
        for region in
            server.map_get_regions(map).iter_shared().filter(|region| server.region_get_enabled(*region))
        {
            let owner = InstanceId::try_from_i64(server.region_get_owner_id(region) as i64);
            if owner.is_some_and(|owner| !is_present(owner)) {
                continue;
            }
            self.owners.extend(owner);
            let owner = lookup::<NavigationRegion3D>(owner);
            let Some(navmesh) = owner.and_then(|owner| owner.get_navigation_mesh()) else {
                if server.region_get_bounds(region).size != Vector3::ZERO {
                    return Reading::Unreadable;
                }
                continue;
            };
            in_use.push(navmesh.instance_id());
            self.agent_radius = self.agent_radius.max(navmesh.get_agent_radius());
            // Heights are rounded to cells, so a step can be one cell higher than the setting.
            self.step_height =
                self.step_height.max(navmesh.get_agent_max_climb() + navmesh.get_cell_height());
            let Some(polygons) = self.copy(navmesh, &mut budget) else {
                self.last_source = last_source;
                return Reading::Unfinished;
            };
            source.regions.push(RegionSource {
                polygons,
                transform: to_affine(server.region_get_transform(region)),
                layers: server.region_get_navigation_layers(region),
                travel_cost: server.region_get_travel_cost(region),
                enter_cost: server.region_get_enter_cost(region),
                joins_nearby_edges: server.map_get_use_edge_connections(map)
                    && server.region_get_use_edge_connections(region),
            });
        }
        in_use.sort_unstable();
        self.copies.retain(|id, _| in_use.binary_search(id).is_ok());
        if source.polygon_count() == 0 {
            return Reading::Empty;
        }
        read_links_and_tolerances(map, &mut source);
        self.last_source = Some(source.clone());
        if last_source.is_some_and(|last| last == source) {
            Reading::Unchanged
        } else {
            Reading::Done(source)
        }
    }

    /// The polygons, once all of them have been copied.
    fn copy(&mut self, navmesh: Gd<NavigationMesh>, budget: &mut usize) -> Option<Arc<Polygons>> {
        let (vertices, polygon_count) = (navmesh.get_vertices(), navmesh.get_polygon_count() as usize);
        let is_current = |copy: &Copy| {
            copy.polygon_count == polygon_count && copy.vertices.as_slice() == vertices.as_slice()
        };
        if !self.copies.get(&navmesh.instance_id()).is_some_and(is_current) {
            let polygons =
                Arc::new(Polygons::new(vertices.as_slice().iter().copied().map(to_core).collect()));
            self.copies.insert(navmesh.instance_id(), Copy { vertices, polygon_count, polygons });
        }
        let copy = self.copies.get_mut(&navmesh.instance_id())?;
        let (first, wanted) = (copy.polygons.count(), polygon_count - copy.polygons.count());
        for index in (first..polygon_count).take(*budget) {
            Arc::make_mut(&mut copy.polygons)
                .push(navmesh.get_polygon(index as i32).as_slice().iter().map(|index| *index as u32));
        }
        *budget = budget.saturating_sub(wanted);
        (copy.polygons.count() == polygon_count).then(|| copy.polygons.clone())
    }
}

fn is_present(owner: InstanceId) -> bool {
    lookup::<Object>(Some(owner))
        .is_some_and(|owner| owner.try_cast::<Node>().ok().is_none_or(|node| node.is_inside_tree()))
}

fn read_links_and_tolerances(map: Rid, source: &mut MeshSource) {
    let server = NavigationServer3D::singleton();
    let (cell, cell_height) = (server.map_get_cell_size(map), server.map_get_cell_height(map));
    source.weld_cell = Vec3::new(cell, cell_height, cell) * server.map_get_merge_rasterizer_cell_scale(map);
    source.edge_margin = server.map_get_edge_connection_margin(map);
    source.link_radius = server.map_get_link_connection_radius(map);
    let links = server.map_get_links(map);
    source.links.extend(links.iter_shared().filter(|link| server.link_get_enabled(*link)).map(|link| {
        LinkSource {
            start: to_core(server.link_get_start_position(link)),
            end: to_core(server.link_get_end_position(link)),
            two_way: server.link_is_bidirectional(link),
            layers: server.link_get_navigation_layers(link),
            travel_cost: server.link_get_travel_cost(link),
            enter_cost: server.link_get_enter_cost(link),
        }
    }));
}
