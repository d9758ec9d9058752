//! What all fliers of a map share: an octree for each size, the routes that have been found, and a budget.

use super::octree::{Octree, PLANNING_AGE};
use super::volume::FlyVolume;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Radii are rounded up to a power of this, so that fliers of about one size share a tree.
const SIZE_RATIO: f32 = 1.05;
/// A smaller flier is taken to have this radius, in metres, since the cost of a search falls with its square.
const LEAST_RADIUS: f32 = 0.2;
/// So many searches run at a time, and share these steps and physics queries in each tick.
const MOST_SEARCHES: u32 = 3;
const SEARCH_BUDGET: [u32; 2] = [600, 180];
const MOST_ROUTES: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Route {
    pub points: Arc<[Vec3]>,
    /// What it was planned for, and whether it gets there.
    pub goal: Vec3,
    pub is_complete: bool,
    pub made_at: f32,
}

pub(crate) struct Airspace {
    pub tree: Octree,
    pub routes: Vec<Route>,
}

impl Airspace {
    pub fn publish(&mut self, route: Route) {
        self.routes.drain(..(self.routes.len() + 1).saturating_sub(MOST_ROUTES));
        self.routes.push(route);
    }
}

/// The searches that ran in the last tick, and those that have run in this one.
#[derive(Default)]
pub(crate) struct SearchSlots {
    last: u32,
    now: u32,
}

impl SearchSlots {
    /// A slot that is taken is counted at once, since the searches that are under way may not have run yet.
    pub fn take(&mut self) -> bool {
        let has_room = self.last < MOST_SEARCHES;
        self.last += u32::from(has_room);
        has_room
    }

    pub fn has_room(&self) -> bool {
        self.last < MOST_SEARCHES
    }

    /// What one search may spend now.
    pub fn share(&mut self) -> [u32; 2] {
        self.now += 1;
        SEARCH_BUDGET.map(|budget| budget / self.last.max(1))
    }
}

#[derive(Default)]
pub(crate) struct Sky {
    spaces: Vec<Airspace>,
    slots: SearchSlots,
}

impl Sky {
    pub fn begin_tick(&mut self, delta: f32) {
        self.slots.last = std::mem::take(&mut self.slots.now);
        self.spaces.retain_mut(|Airspace { tree, routes }| {
            tree.begin_tick(delta);
            tree.queries = 0;
            routes.retain(|route| tree.now - route.made_at < PLANNING_AGE);
            !tree.is_worn_out()
        });
    }

    pub(crate) fn space(
        &mut self,
        radius: f32,
        mask: u32,
        volume: Option<&Arc<FlyVolume>>,
    ) -> (&mut Airspace, &mut SearchSlots) {
        let radius = radius.max(LEAST_RADIUS);
        let suits = |Airspace { tree, .. }: &Airspace| {
            (radius..=radius * SIZE_RATIO).contains(&tree.radius)
                && tree.mask == mask
                && tree.volume.as_ref().map(Arc::as_ptr) == volume.map(Arc::as_ptr)
        };
        let index = self.spaces.iter().position(suits).unwrap_or_else(|| {
            let rounded = SIZE_RATIO.powf(radius.log(SIZE_RATIO).ceil()).clamp(radius, radius * SIZE_RATIO);
            self.spaces
                .push(Airspace { tree: Octree::new(rounded, mask, volume.cloned()), routes: Vec::new() });
            self.spaces.len() - 1
        });
        (&mut self.spaces[index], &mut self.slots)
    }
}
