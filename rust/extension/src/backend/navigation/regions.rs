//! Follows the nodes that give a map its regions, and passes on what changes about each.

use super::grid_map;
use super::polygons::PolygonCopies;
use crate::convert::{is_place, lookup, to_affine};
use crate::scene;
use enemy_ai_core::background::Background;
use enemy_ai_core::nav::mesh::{MeshEdit, Patch, RegionId, RegionSource, Tolerances};
use glam::Affine3A;
use godot::classes::{NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Polygons copied in a tick, and polygons that a worker thread is given a tick for.
const READ_BUDGET: usize = 1500;
const BUILT_IN_A_TICK: usize = 500;
/// On a still level, this many nodes are checked for a move in a tick. After one, all are, for this many ticks.
const CHECKED_IN_A_TICK: usize = 64;
const RESTLESS_TICKS: u32 = 60;
/// A region is built afresh after this many moves, before their rounding errors add up.
const MOST_MOVES: u32 = 3600;
/// The engine's word that a region has changed is taken this seldom while it moves, in ticks.
const MOVING_READ_TICKS: u32 = 60;

/// One region: a node's own, or a cell of a `GridMap`.
#[derive(Clone)]
struct Part {
    id: RegionId,
    /// With its transform within the node.
    source: RegionSource,
    bake: Bake,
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
            (source.transform, source.layers, source.travel_cost, source.enter_cost, source.joins_nearby_edges, *bake)
        };
        let (own, new) = (&self.source.polygons, &other.source.polygons);
        settings(self) == settings(other) && (Arc::ptr_eq(own, new) || own == new)
    }
}

type Parts = BTreeMap<[i32; 3], Part>;

struct Owner {
    node: Gd<Node3D>,
    transform: Transform3D,
    parts: Parts,
    /// Changes when the engine has rebuilt any of its regions.
    stamp: u64,
    must_build_all: bool,
    moves: u32,
    /// The ticks since it last moved, and since its polygons were last doubted.
    still_for: u32,
    trusted_for: u32,
    building: Option<Building>,
}

struct Building {
    /// Each with its transform within the node.
    patches: Background<Vec<(Patch, Affine3A)>>,
    removed: Vec<RegionId>,
}

#[derive(Default)]
pub(super) struct Regions {
    owners: BTreeMap<InstanceId, Owner>,
    copies: PolygonCopies,
    last_id: u64,
    ticks: usize,
    restless_for: u32,
    /// How many the map had when they were last listed.
    pub count: usize,
    /// Polygons are left to be read in the next tick.
    pub is_reading: bool,
    /// The largest figures of any.
    pub bake: Bake,
}

/// Some region was made directly on the server, which gives no polygons back.
pub(super) struct Unreadable;

impl Regions {
    /// The nodes say so at once, where the server takes a tick or more to catch up.
    pub fn have_all_gone(&self) -> bool {
        !self.owners.values().any(|owner| scene::is_in_tree(&owner.node) && !owner.parts.is_empty())
    }

    /// Call once a tick. The nodes are asked, so that the mesh moves in the same tick as the level.
    pub fn follow(&mut self, edit: &mut MeshEdit) {
        self.ticks += 1;
        let turns = self.owners.len().div_ceil(CHECKED_IN_A_TICK).max(1);
        let mut due = self.owners.values().skip(self.ticks % turns * CHECKED_IN_A_TICK).take(CHECKED_IN_A_TICK);
        self.restless_for = self.restless_for.saturating_sub(1);
        let checks_all = self.restless_for > 0 || due.any(|owner| owner.new_transform().is_some());
        for owner in self.owners.values_mut() {
            (owner.still_for, owner.trusted_for) = (owner.still_for.saturating_add(1), owner.trusted_for.saturating_add(1));
            if let Some(transform) = checks_all.then(|| owner.new_transform()).flatten() {
                self.restless_for = RESTLESS_TICKS;
                owner.move_to(transform, edit);
            }
            if let Some(patches) = owner.building.as_mut().and_then(|building| building.patches.poll()) {
                let removed = owner.building.take().map(|building| building.removed);
                owner.install(patches, removed.unwrap_or_default(), edit);
            }
        }
    }

    /// Looks for regions that have come, gone or changed. A new level is read and built `at_once`.
    pub fn list(&mut self, map: Rid, tolerances: Tolerances, at_once: bool, edit: &mut MeshEdit) -> Result<(), Unreadable> {
        let listed = self.list_owners(map)?;
        for (_, owner) in self.owners.extract_if(.., |id, _| !listed.contains_key(id)) {
            let removed = owner.building.iter().flat_map(|building| building.removed.iter().copied());
            owner.parts.values().map(|part| part.id).chain(removed).for_each(|id| edit.remove_region(id));
        }
        (self.copies.budget, self.is_reading) = (if at_once { usize::MAX } else { READ_BUDGET }, false);
        let joins = NavigationServer3D::singleton().map_get_use_edge_connections(map);
        let mut has_changed = false;
        for (id, (node, stamp)) in listed {
            let owner = self.owners.entry(id).or_insert_with(|| Owner::new(node));
            if owner.building.is_some() {
                continue;
            }
            let parts = match owner.node.clone().try_cast::<NavigationRegion3D>() {
                Ok(region) => owner.read_region(&region, joins, &mut self.copies),
                Err(_) if stamp == owner.stamp && !owner.must_build_all => continue,
                Err(mut grid) => read_grid(&mut grid, joins, &mut self.copies).inspect(|_| owner.stamp = stamp),
            };
            self.is_reading |= parts.is_none();
            if let Some(parts) = parts {
                has_changed |= owner.adopt(parts, &mut self.last_id, tolerances, at_once, edit);
            }
        }
        if has_changed {
            self.copies.drop_freed();
            let bakes = self.owners.values().flat_map(|owner| owner.parts.values()).map(|part| part.bake);
            self.bake = bakes.fold(Bake::default(), |all, bake| Bake {
                radius: all.radius.max(bake.radius),
                step_height: all.step_height.max(bake.step_height),
            });
        }
        Ok(())
    }

    /// Each with its stamp.
    fn list_owners(&mut self, map: Rid) -> Result<BTreeMap<InstanceId, (Gd<Node3D>, u64)>, Unreadable> {
        let server = NavigationServer3D::singleton();
        let (regions, mut listed) = (server.map_get_regions(map), BTreeMap::<_, (Gd<Node3D>, u64)>::new());
        self.count = regions.len();
        for region in regions.iter_shared() {
            let id = InstanceId::try_from_i64(server.region_get_owner_id(region) as i64);
            // A `GridMap` makes its regions anew when a cell changes.
            if let Some((_, stamp)) = id.and_then(|id| listed.get_mut(&id)).filter(|known| known.1 != 0) {
                *stamp = stamp.wrapping_add(region.to_u64());
                continue;
            }
            let owner = lookup::<Object>(id);
            let has_left = |owner: &Gd<Object>| owner.clone().try_cast::<Node>().is_ok_and(|node| !node.is_inside_tree());
            if id.is_some() && owner.as_ref().is_none_or(has_left) {
                continue;
            }
            let node = owner.and_then(|owner| owner.try_cast::<Node3D>().ok());
            let is_own = |node: &Gd<Node3D>| {
                node.clone().try_cast::<NavigationRegion3D>().is_ok_and(|own| own.get_rid() == region && own.get_navigation_mesh().is_some())
            };
            match node {
                Some(node) if is_own(&node) => _ = listed.insert(node.instance_id(), (node, 0)),
                Some(node) if node.is_class(grid_map::CLASS) => _ = listed.insert(node.instance_id(), (node, region.to_u64())),
                // One whose navmesh has just been taken away keeps its bounds for a moment.
                Some(node) if self.owners.contains_key(&node.instance_id()) => {}
                _ if server.region_get_enabled(region) && server.region_get_bounds(region).size != Vector3::ZERO => return Err(Unreadable),
                _ => {}
            }
        }
        Ok(listed)
    }
}

impl Owner {
    fn new(node: Gd<Node3D>) -> Self {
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

    fn new_transform(&self) -> Option<Transform3D> {
        let transform = scene::is_in_tree(&self.node).then(|| self.node.get_global_transform());
        transform.filter(|now| *now != self.transform && now.is_finite() && is_place(now.origin))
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
    fn read_region(&mut self, node: &Gd<NavigationRegion3D>, joins: bool, copies: &mut PolygonCopies) -> Option<Parts> {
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
        Some((source.polygons.count() > 0).then(|| ([0; 3], Part::new(&navmesh, source))).into_iter().collect())
    }

    /// Builds those that differ from what it has. Returns whether any did.
    fn adopt(&mut self, mut parts: Parts, last_id: &mut u64, tolerances: Tolerances, at_once: bool, edit: &mut MeshEdit) -> bool {
        let builds_all = std::mem::take(&mut self.must_build_all);
        let mut changed = Vec::new();
        for (key, part) in &mut parts {
            let old = self.parts.remove(key);
            *last_id += u64::from(old.is_none());
            part.id = old.as_ref().map_or(RegionId(*last_id), |old| old.id);
            changed.extend((builds_all || !old.is_some_and(|old| old.is_like(part))).then(|| part.clone()));
        }
        let removed: Vec<RegionId> = std::mem::replace(&mut self.parts, parts).values().map(|part| part.id).collect();
        let has_changed = !(changed.is_empty() && removed.is_empty());
        self.moves *= u32::from(!builds_all);
        let ticks = changed.iter().map(|part| part.source.polygons.count()).sum::<usize>() / BUILT_IN_A_TICK;
        let transform = to_affine(self.transform);
        let build = move |Part { id, source, bake }| {
            let placed = RegionSource { transform: transform * source.transform, ..source };
            (Patch::build(id, &placed, &tolerances).with_clearance(bake.radius), source.transform)
        };
        let build_all = move || changed.into_iter().map(build).collect();
        if at_once || ticks == 0 {
            self.install(build_all(), removed, edit);
        } else {
            self.building = Some(Building { patches: Background::start(ticks as u32 + 1, build_all), removed });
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
fn read_grid(grid: &mut Gd<Node3D>, joins_nearby_edges: bool, copies: &mut PolygonCopies) -> Option<Parts> {
    let read = |cell: grid_map::Cell| {
        let (transform, layers) = (cell.transform, cell.layers);
        let source = RegionSource { transform, layers, joins_nearby_edges, ..RegionSource::new(copies.get(&cell.navmesh)?) };
        Some((cell.at.to_array(), Part::new(&cell.navmesh, source)))
    };
    grid_map::cells(grid).unwrap_or_default().into_iter().map(read).collect()
}
