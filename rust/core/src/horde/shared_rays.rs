//! The rays of a horde's brains. Members who stand close together share the answers of their senses.

use crate::base::math::flat;
use crate::world::nav::NavView;
use crate::world::nav::mesh::NavPoint;
use crate::world::nav::obstacles::Access;
use crate::world::rays::Rays;
use glam::Vec3;

/// Two rays are the same if they start within this many metres, and within this share of their length. Near
/// the target, a step to the side makes a difference.
const SHARING_DISTANCE: f32 = 2.0;
const SHARING_RATIO: f32 = 0.15;
/// They must also end within this many metres.
const SAME_END: f32 = 0.1;
/// Enough for all parts of two bodies.
const REMEMBERED: usize = 8;

pub(super) struct SharedRays<'a> {
    rays: &'a mut dyn Rays,
    nav: &'a NavView,
    access: Access,
    /// The ends of each, and whether it was clear.
    recent: [Option<(Vec3, Vec3, bool)>; REMEMBERED],
    /// So many more looks may cast rays that could have waited.
    budget: u32,
    pub cast: u32,
}

/// The rays of one member's senses.
pub(super) struct Looking<'a, 'b>(&'b mut SharedRays<'a>, NavPoint);

impl<'a> SharedRays<'a> {
    pub fn new(rays: &'a mut dyn Rays, nav: &'a NavView, access: Access, budget: u32) -> Self {
        Self { rays, nav, access, recent: [None; REMEMBERED], budget, cast: 0 }
    }

    pub fn from(&mut self, spot: NavPoint) -> Looking<'a, '_> {
        Looking(self, spot)
    }
}

impl Rays for SharedRays<'_> {
    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool {
        self.cast += 1;
        self.rays.is_clear(from, to, mask)
    }

    fn obstacle(&mut self, from: Vec3, to: Vec3, mask: u32) -> Option<Vec3> {
        self.cast += 1;
        self.rays.obstacle(from, to, mask)
    }
}

impl Rays for Looking<'_, '_> {
    fn is_clear(&mut self, eyes: Vec3, to: Vec3, mask: u32) -> bool {
        let Self(shared, spot) = self;
        let sharing = SHARING_DISTANCE.min(eyes.distance(to) * SHARING_RATIO);
        let is_same = |(from, end, _): &&(Vec3, Vec3, bool)| {
            end.distance_squared(to) < SAME_END * SAME_END
                && from.distance_squared(eyes) < sharing * sharing
                && shared.nav.has_floor_along(*spot, flat(*from - eyes), shared.access)
        };
        if let Some(same) = shared.recent.iter().flatten().find(is_same) {
            return same.2;
        }
        let is_clear = shared.is_clear(eyes, to, mask);
        shared.recent[shared.cast as usize % REMEMBERED] = Some((eyes, to, is_clear));
        shared.budget = shared.budget.saturating_sub(1);
        is_clear
    }

    fn has_budget(&mut self) -> bool {
        self.0.budget > 0
    }
}
