//! One navigation map, for a host that runs its own loop.

use crate::ids::ActorId;
use crate::nav::mesh::{Islands, NavMesh, NavPoint};
use crate::nav::path::Path;
use crate::nav::{Floor, PathRequest, Planned};
use crate::sim::{Map, MapView};
use glam::{Vec2, Vec3};
use std::sync::Arc;

#[deprecated(note = "a `sim::Simulation` plans its agents' paths")]
#[derive(Clone, Copy)]
pub struct RouteRequest {
    pub from: NavPoint,
    pub to: Vec3,
    pub layers: u32,
    /// Who is being chased, and whether `to` is where they are now.
    pub quarry: Option<(ActorId, bool)>,
}

#[deprecated(note = "use `sim::Simulation::nav_mut`")]
#[derive(Default)]
pub struct Terrain {
    map: Map,
    view: MapView,
    /// Searches started in this tick.
    pub searches: u32,
    /// Set when a request had to wait, so that the caller can serve that walker first next time.
    pub refused: bool,
}

impl Terrain {
    /// Brings the public fields up to date after `work`.
    pub(super) fn metered<R>(&mut self, work: impl FnOnce(&mut Map, &mut MapView) -> R) -> R {
        (self.map.nav.budget.searches, self.map.nav.budget.refused) = (self.searches, self.refused);
        let result = work(&mut self.map, &mut self.view);
        (self.searches, self.refused) = (self.map.nav.budget.searches, self.map.nav.budget.refused);
        result
    }

    pub fn set_floor(&mut self, floor: Floor) {
        self.map.nav.set_floor(floor)
    }

    pub fn floor(&self) -> &Floor {
        self.map.nav.floor()
    }

    pub fn version(&self) -> u32 {
        self.map.nav.version()
    }

    pub fn mesh(&self) -> Option<&Arc<NavMesh>> {
        self.map.nav.mesh()
    }

    pub fn mesh_under(&self, spot: NavPoint) -> Option<&NavMesh> {
        self.map.nav.mesh_under(spot)
    }

    pub fn islands(&mut self, layers: u32) -> Option<Arc<Islands>> {
        self.map.nav.islands(layers)
    }

    pub fn locate(&self, feet: Vec3, layers: u32) -> NavPoint {
        self.map.nav.locate(feet, layers)
    }

    pub fn leads_to(&mut self, from: NavPoint, to: NavPoint, layers: u32) -> bool {
        self.map.nav.leads_to(from, to, layers)
    }

    pub fn begin_tick(&mut self) {
        self.metered(|map, _| map.begin_tick());
    }

    pub fn can_search(&mut self) -> bool {
        self.metered(|map, _| map.nav.budget.allows_search())
    }

    pub fn has_floor_along(&self, from: NavPoint, step: Vec2, layers: u32) -> bool {
        self.map.nav.view.has_floor_along(from, step, layers.into())
    }

    pub fn reachable_near(&mut self, from: NavPoint, wish: Vec2, layers: u32) -> Vec3 {
        self.metered(|map, _| map.nav.reachable_near(from, wish, layers))
    }

    pub fn plan(
        &mut self,
        RouteRequest { from, to, layers, quarry }: RouteRequest,
        route: &mut Path,
    ) -> Planned {
        self.metered(|map, _| {
            map.nav.plan(PathRequest { from, to, access: layers.into(), target: quarry }, || false, route)
        })
    }
}
