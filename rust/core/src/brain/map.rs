//! A navigation map, with what agents have worked out about it.

use crate::config::Motion;
use crate::locomotion::{Pathing, Sky};
use crate::tactics::flee::{FleeGraphs, FleePlanner};
use crate::world::nav::{NavView, NavWorld};
use crate::world::rays::Rays;

slotmap::new_key_type! {
    /// The default id stands for the map that every simulation starts with.
    pub struct MapId;
}

#[derive(Default)]
pub(crate) struct Map {
    pub nav: NavWorld,
    pub flee_planner: FleePlanner,
    claims: Vec<glam::Vec3>,
    pub sky: Sky,
    /// What a flier's brain has for a floor: none.
    pub open_air: NavWorld,
}

/// What any thread may read of a map.
#[derive(Default)]
pub(crate) struct MapView {
    pub nav: NavView,
    pub flee_graphs: FleeGraphs,
    pub open_air: NavView,
}

/// What agents share and must use one at a time. An agent gets these in the Resolve phase, if it has asked for them.
pub(crate) struct Services<'a> {
    pub nav: &'a mut NavWorld,
    pub flee_planner: &'a mut FleePlanner,
    pub rays: &'a mut dyn Rays,
    /// The places that have been taken in this tick, which the board does not show yet.
    pub claims: &'a mut Vec<glam::Vec3>,
}

impl Map {
    pub fn begin_tick(&mut self) {
        self.nav.begin_tick();
        self.claims.clear();
        self.open_air.begin_tick();
        self.flee_planner.begin_tick();
    }

    pub fn describe(&self, view: &mut MapView) {
        view.nav.clone_from(&self.nav.view);
        self.flee_planner.describe(self.nav.mesh(), self.nav.version(), &mut view.flee_graphs);
    }

    /// What a body may ask, to find its way.
    pub fn pathing<'a>(&'a mut self, rays: &'a mut dyn Rays) -> Pathing<'a> {
        Pathing { nav: &mut self.nav, sky: &mut self.sky, rays }
    }

    /// What the brain of one who moves in this way may ask.
    pub fn services<'a>(&'a mut self, motion: &Motion, rays: &'a mut dyn Rays) -> Services<'a> {
        let nav = if motion.flies() { &mut self.open_air } else { &mut self.nav };
        Services { nav, flee_planner: &mut self.flee_planner, rays, claims: &mut self.claims }
    }
}

impl MapView {
    /// The floor of one who moves in this way.
    #[inline]
    pub fn floor(&self, motion: &Motion) -> &NavView {
        if motion.flies() { &self.open_air } else { &self.nav }
    }
}

/// Kept apart, since the views are read while the maps are written.
#[derive(Default)]
pub(crate) struct MapTable<T> {
    first: T,
    pub added: slotmap::SecondaryMap<MapId, T>,
}

impl<T> MapTable<T> {
    /// A map that has been removed is replaced by the first.
    #[inline]
    pub fn get(&self, id: MapId) -> &T {
        self.added.get(id).unwrap_or(&self.first)
    }

    pub fn get_mut(&mut self, id: MapId) -> &mut T {
        self.added.get_mut(id).unwrap_or(&mut self.first)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (MapId, &mut T)> {
        std::iter::once((MapId::default(), &mut self.first)).chain(&mut self.added)
    }
}
