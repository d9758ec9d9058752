//! Follows the nodes that give a map its regions, and passes on what changes about each.

use super::grid_map;
use super::polygons::PolygonCopies;
use super::region_owner::{Bake, Owner, read_grid};
use super::server_edits::{ServerEdits, Verdict};
use crate::support::convert::lookup;
use crate::support::scene;
use enemy_ai_core::world::nav::mesh::{MeshEdit, Tolerances};
use godot::classes::{NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use rustc_hash::FxHasher;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

/// The polygons that are copied in a tick.
const READ_BUDGET: usize = 1500;
/// On a still level, this many nodes are checked for a move in a tick. After one, all are, for this many ticks.
const CHECKED_IN_A_TICK: usize = 64;
const RESTLESS_TICKS: u32 = 60;

#[derive(Default)]
pub(super) struct Regions {
    owners: BTreeMap<InstanceId, Owner>,
    copies: PolygonCopies,
    server_edits: ServerEdits,
    last_id: u64,
    listed_fingerprint: u64,
    /// Some regions belong to none of the owners, perhaps only until they are baked.
    has_strangers: bool,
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
    /// All but what the server has been found to have.
    pub fn forget(&mut self) {
        *self = Self { server_edits: std::mem::take(&mut self.server_edits), ..Self::default() };
    }

    /// The nodes say so at once, where the server takes a tick or more to catch up.
    pub fn have_all_gone(&self) -> bool {
        !self.owners.values().any(|owner| scene::is_in_tree(&owner.node) && !owner.parts.is_empty())
    }

    /// Call once a tick. The nodes are asked, so that the mesh moves in the same tick as the level.
    pub fn follow(&mut self, edit: &mut MeshEdit) {
        self.ticks += 1;
        let turns = self.owners.len().div_ceil(CHECKED_IN_A_TICK).max(1);
        let mut due =
            self.owners.values().skip(self.ticks % turns * CHECKED_IN_A_TICK).take(CHECKED_IN_A_TICK);
        self.restless_for = self.restless_for.saturating_sub(1);
        let checks_all = self.restless_for > 0 || due.any(|owner| owner.new_transform().is_some());
        for owner in self.owners.values_mut() {
            if owner.follow(checks_all, edit) {
                self.restless_for = RESTLESS_TICKS;
            }
        }
    }

    /// Looks for regions that have come, gone or changed. A new level is read and built `at_once`.
    pub fn list(
        &mut self,
        map: Rid,
        tolerances: Tolerances,
        at_once: bool,
        edit: &mut MeshEdit,
    ) -> Result<(), Unreadable> {
        let regions = NavigationServer3D::singleton().map_get_regions(map);
        let fingerprint = self.fingerprint(map, &regions);
        if std::mem::replace(&mut self.listed_fingerprint, fingerprint) == fingerprint && self.is_settled() {
            return Ok(());
        }
        let listed = self.list_owners(&regions)?;
        self.owners
            .extract_if(.., |id, _| !listed.contains_key(id))
            .for_each(|(_, owner)| owner.remove(edit));
        (self.copies.budget, self.is_reading) = (if at_once { usize::MAX } else { READ_BUDGET }, false);
        let joins = NavigationServer3D::singleton().map_get_use_edge_connections(map);
        let mut has_changed = false;
        for (id, (node, stamp)) in listed {
            let owner = self.owners.entry(id).or_insert_with(|| Owner::new(node));
            if owner.building.is_some() {
                self.listed_fingerprint = 0;
                continue;
            }
            let parts = match owner.node.clone().try_cast::<NavigationRegion3D>() {
                Ok(region) => owner.read_region(&region, joins, &mut self.copies),
                Err(_) if stamp == owner.stamp && !owner.must_build_all => continue,
                Err(mut grid) => {
                    read_grid(&mut grid, joins, &mut self.copies).inspect(|_| owner.stamp = stamp)
                }
            };
            self.is_reading |= parts.is_none();
            if let Some(parts) = parts {
                has_changed |= owner.adopt(parts, &mut self.last_id, tolerances, at_once, edit);
            }
        }
        if has_changed {
            self.copies.drop_freed();
            self.server_edits.drop_freed();
            let bakes = self.owners.values().flat_map(|owner| owner.parts.values()).map(|part| part.bake);
            self.bake = bakes.fold(Bake::default(), |all, bake| Bake {
                radius: all.radius.max(bake.radius),
                step_height: all.step_height.max(bake.step_height),
            });
        }
        Ok(())
    }

    /// Changes with all that a listing reads, and allocates nothing.
    fn fingerprint(&self, map: Rid, regions: &Array<Rid>) -> u64 {
        let (server, mut hasher) = (NavigationServer3D::singleton(), FxHasher::default());
        server.map_get_use_edge_connections(map).hash(&mut hasher);
        regions.iter_shared().for_each(|region| region.hash(&mut hasher));
        for owner in self.owners.values() {
            scene::is_in_tree(&owner.node).hash(&mut hasher);
            let Some(node) = owner.region_node() else { continue };
            let (region, navmesh) = (node.get_rid(), node.get_navigation_mesh());
            let costs = [server.region_get_travel_cost(region), server.region_get_enter_cost(region)]
                .map(f32::to_bits);
            let flags = [server.region_get_enabled(region), server.region_get_use_edge_connections(region)];
            let polygons = navmesh.map(|navmesh| (navmesh.instance_id(), navmesh.get_polygon_count()));
            (costs, flags, polygons, server.region_get_navigation_layers(region)).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn is_settled(&self) -> bool {
        let is_current = |owner: &Owner| {
            let iteration = |node: Gd<NavigationRegion3D>| {
                NavigationServer3D::singleton().region_get_iteration_id(node.get_rid())
            };
            !owner.must_build_all
                && (owner.parts.is_empty()
                    || owner.region_node().is_none_or(|node| u64::from(iteration(node)) == owner.stamp))
        };
        !self.is_reading && !self.has_strangers && self.owners.values().all(is_current)
    }

    /// Each with its stamp.
    fn list_owners(
        &mut self,
        regions: &Array<Rid>,
    ) -> Result<BTreeMap<InstanceId, (Gd<Node3D>, u64)>, Unreadable> {
        let server = NavigationServer3D::singleton();
        let mut listed = BTreeMap::<_, (Gd<Node3D>, u64)>::new();
        (self.count, self.has_strangers) = (regions.len(), false);
        for region in regions.iter_shared() {
            let id = InstanceId::try_from_i64(server.region_get_owner_id(region) as i64);

            // A `GridMap` makes its regions anew when a cell changes.
            if let Some((_, stamp)) = id.and_then(|id| listed.get_mut(&id)).filter(|known| known.1 != 0) {
                *stamp = stamp.wrapping_add(region.to_u64());
                continue;
            }
            let owner = lookup::<Object>(id);
            let has_left = |owner: &Gd<Object>| {
                owner.clone().try_cast::<Node>().is_ok_and(|node| !node.is_inside_tree())
            };
            if id.is_some() && owner.as_ref().is_none_or(has_left) {
                self.has_strangers = true;
                continue;
            }
            let node = owner.and_then(|owner| owner.try_cast::<Node3D>().ok());
            let own = node
                .clone()
                .and_then(|node| node.try_cast::<NavigationRegion3D>().ok())
                .filter(|own| own.get_rid() == region);
            let verdict =
                own.and_then(|own| Some(self.server_edits.verdict(&own, &own.get_navigation_mesh()?)));
            self.has_strangers |= verdict.is_some_and(|verdict| verdict != Verdict::Same);
            match node {
                _ if verdict == Some(Verdict::Emptied) => {}
                _ if verdict == Some(Verdict::Replaced) => return Err(Unreadable),
                Some(node) if verdict.is_some() => _ = listed.insert(node.instance_id(), (node, 0)),
                Some(node) if node.is_class(grid_map::CLASS) => {
                    _ = listed.insert(node.instance_id(), (node, region.to_u64()))
                }
                // One whose navmesh has just been taken away keeps its bounds for a moment.
                Some(node)
                    if node.is_class("NavigationRegion3D")
                        && self.owners.contains_key(&node.instance_id()) =>
                {
                    self.has_strangers = true
                }
                _ if server.region_get_enabled(region)
                    && server.region_get_bounds(region).size != Vector3::ZERO =>
                {
                    self.has_strangers = true;
                    return Err(Unreadable);
                }
                _ => self.has_strangers = true,
            }
        }
        Ok(listed)
    }
}
