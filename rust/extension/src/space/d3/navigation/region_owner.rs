//! A `NavigationRegion3D` or a `GridMap`, and the regions that it gives a map.

use super::grid_map;
use super::polygons::PolygonCopies;
use crate::space::d3::convert::is_place;
use crate::space::d3::transforms::to_affine;
use crate::support::scene;
use enemy_ai_core::base::background::Background;
use enemy_ai_core::base::steps;
use enemy_ai_core::world::nav::mesh::{MeshEdit, Patch, RegionId, RegionSource, Tolerances};
use glam::Affine3A;
use godot::classes::{NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The polygons that a build in the background is given a tick for.
const BUILT_IN_A_TICK: usize = 500;
/// A region is built afresh after this many moves, before their rounding errors add up.
const MOST_MOVES: u32 = 3600;
/// The engine's word that a region has changed is taken this seldom while it moves, in ticks.
const MOVING_READ_TICKS: u32 = 60;

/// One region: a node's own, or a cell of a `GridMap`.
#[derive(Clone)]
pub(super) struct Part {
    id: RegionId,
    /// With its transform within the node.
    source: RegionSource,
    pub bake: Bake,
}

/// In metres.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Bake {
    pub radius: f32,
    pub step_height: f32,
}

impl Part {
    fn new(navmesh: &NavigationMesh, source: RegionSource) -> Self {
        // Heights are rounded to cells, so a step can be one cell higher than the setting.
        let step_height = navmesh.get_agent_max_climb() + navmesh.get_cell_height();
        Self { id: RegionId(0), source, bake: Bake { radius: navmesh.get_agent_radius(), step_height } }
    }

    fn is_like(&self, other: &Self) -> bool {
        let settings = |Self { source, bake, .. }: &Self| {
            (
                source.transform,
                source.layers,
                source.travel_cost,
                source.enter_cost,
                source.joins_nearby_edges,
                *bake,
            )
        };
        let (own, new) = (&self.source.polygons, &other.source.polygons);
        settings(self) == settings(other) && (Arc::ptr_eq(own, new) || own == new)
    }
}

pub(super) type Parts = BTreeMap<[i32; 3], Part>;

pub(super) struct Owner {
    pub node: Gd<Node3D>,
    transform: Transform3D,
    pub parts: Parts,
    /// Changes when the engine has rebuilt any of its regions.
    pub stamp: u64,
    pub must_build_all: bool,
    moves: u32,
    /// The ticks since it last moved, and since its polygons were last doubted.
    still_for: u32,
    trusted_for: u32,
    pub building: Option<Building>,
}

pub(super) struct Building {
    /// Each with its transform within the node.
    patches: Background<Vec<(Patch, Affine3A)>>,
    removed: Vec<RegionId>,
}

impl Owner {
    pub fn new(node: Gd<Node3D>) -> Self {
        Self {
            transform: node.get_global_transform(),
            node,
            parts: Parts::new(),
            stamp: 0,
            must_build_all: false,
            moves: 0,
            still_for: u32::MAX,
            trusted_for: 0,
            building: None,
        }
    }

    pub fn region_node(&self) -> Option<Gd<NavigationRegion3D>> {
        self.node.is_instance_valid().then(|| self.node.clone().try_cast().ok())?
    }

    pub fn new_transform(&self) -> Option<Transform3D> {
        let transform = scene::is_in_tree(&self.node).then(|| self.node.get_global_transform());
        transform.filter(|now| *now != self.transform && now.is_finite() && is_place(now.origin))
    }

    /// Call once a tick. Returns whether it has moved.
    pub fn follow(&mut self, may_have_moved: bool, edit: &mut MeshEdit) -> bool {
        (self.still_for, self.trusted_for) =
            (self.still_for.saturating_add(1), self.trusted_for.saturating_add(1));
        let transform = may_have_moved.then(|| self.new_transform()).flatten();
        transform.into_iter().for_each(|transform| self.move_to(transform, edit));
        if let Some(patches) = self.building.as_mut().and_then(|building| building.patches.poll()) {
            let removed = self.building.take().map(|building| building.removed);
            self.install(patches, removed.unwrap_or_default(), edit);
        }
        transform.is_some()
    }

    pub fn remove(self, edit: &mut MeshEdit) {
        let removed = self.building.into_iter().flat_map(|building| building.removed);
        self.parts.values().map(|part| part.id).chain(removed).for_each(|id| edit.remove_region(id));
    }

    fn move_to(&mut self, transform: Transform3D, edit: &mut MeshEdit) {
        let before = std::mem::replace(&mut self.transform, transform);
        (self.moves, self.still_for) = (self.moves + 1, 0);
        let keeps_scale = before.basis.get_scale().distance_to(transform.basis.get_scale()) < 1e-3;
        self.must_build_all |= !keeps_scale || self.moves > MOST_MOVES;
        for part in self.parts.values().filter(|_| keeps_scale) {
            edit.move_region(part.id, to_affine(transform) * part.source.transform);
        }
    }

    /// `None` until its polygons have been read.
    pub fn read_region(
        &mut self,
        node: &Gd<NavigationRegion3D>,
        joins: bool,
        copies: &mut PolygonCopies,
    ) -> Option<Parts> {
        let (server, region) = (NavigationServer3D::singleton(), node.get_rid());
        let Some(navmesh) = node.get_navigation_mesh().filter(|_| server.region_get_enabled(region)) else {
            return Some(Parts::new());
        };
        let iteration = u64::from(server.region_get_iteration_id(region));
        if iteration != self.stamp && self.still_for.max(self.trusted_for) >= MOVING_READ_TICKS {
            (self.stamp, self.trusted_for) = (iteration, 0);
            copies.doubt(navmesh.instance_id());
        }
        let source = RegionSource {
            layers: server.region_get_navigation_layers(region),
            travel_cost: server.region_get_travel_cost(region),
            enter_cost: server.region_get_enter_cost(region),
            joins_nearby_edges: joins && server.region_get_use_edge_connections(region),
            ..RegionSource::new(copies.get(&navmesh)?)
        };
        Some(
            (source.polygons.count() > 0)
                .then(|| ([0; 3], Part::new(&navmesh, source)))
                .into_iter()
                .collect(),
        )
    }

    /// Builds those that differ from what it has. Returns whether any did.
    pub fn adopt(
        &mut self,
        mut parts: Parts,
        last_id: &mut u64,
        tolerances: Tolerances,
        at_once: bool,
        edit: &mut MeshEdit,
    ) -> bool {
        let builds_all = std::mem::take(&mut self.must_build_all);
        let mut changed = Vec::new();
        for (key, part) in &mut parts {
            let old = self.parts.remove(key);
            *last_id += u64::from(old.is_none());
            part.id = old.as_ref().map_or(RegionId(*last_id), |old| old.id);
            changed.extend((builds_all || !old.is_some_and(|old| old.is_like(part))).then(|| part.clone()));
        }
        let removed: Vec<RegionId> =
            std::mem::replace(&mut self.parts, parts).values().map(|part| part.id).collect();
        let has_changed = !(changed.is_empty() && removed.is_empty());
        self.moves *= u32::from(!builds_all);
        let ticks = changed.iter().map(|part| part.source.polygons.count()).sum::<usize>() / BUILT_IN_A_TICK;
        let transform = to_affine(self.transform);
        let build_all = async move {
            let mut patches = Vec::new();
            for Part { id, source, bake } in changed {
                let placed = RegionSource { transform: transform * source.transform, ..source };
                let patch = Patch::build_in_steps(id, &placed, &tolerances).await;
                patches.push((patch.with_clearance(bake.radius), source.transform));
            }
            patches
        };
        if at_once || ticks == 0 {
            self.install(steps::take_all(build_all), removed, edit);
        } else {
            self.building =
                Some(Building { patches: Background::start(ticks as u32 + 1, build_all), removed });
        }
        has_changed
    }

    fn install(&self, patches: Vec<(Patch, Affine3A)>, removed: Vec<RegionId>, edit: &mut MeshEdit) {
        removed.into_iter().for_each(|id| edit.remove_region(id));
        for (patch, within) in patches {
            edit.set_region(patch.moved_to(to_affine(self.transform) * within));
        }
    }
}

/// `None` until its polygons have been read.
pub(super) fn read_grid(
    grid: &mut Gd<Node3D>,
    joins_nearby_edges: bool,
    copies: &mut PolygonCopies,
) -> Option<Parts> {
    let read = |cell: grid_map::Cell| {
        let (transform, layers) = (cell.transform, cell.layers);
        let source = RegionSource {
            transform,
            layers,
            joins_nearby_edges,
            ..RegionSource::new(copies.get(&cell.navmesh)?)
        };
        Some((cell.at.to_array(), Part::new(&cell.navmesh, source)))
    };
    grid_map::cells(grid).unwrap_or_default().into_iter().map(read).collect()
}
