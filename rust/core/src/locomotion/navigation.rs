//! What a host says of how one body finds its way, beside its profile.

use crate::base::body::Body;
use crate::config::Motion;
use crate::world::nav::NavView;
use crate::world::nav::obstacles::Access;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Navigation {
    /// The physics layers of the solids that it goes round.
    pub collision_mask: u32,
    /// Likewise the avoidance layers of obstacles.
    pub avoidance_mask: u32,
    /// A destination counts as reached from at least this near, in metres.
    pub arrival_distance: f32,
    /// The bit of the jumps that it may take, which its map gives it.
    pub(crate) jumper: u16,
}

impl Default for Navigation {
    fn default() -> Self {
        Self { collision_mask: 1, avoidance_mask: 1, arrival_distance: 0.0, jumper: 0 }
    }
}

impl Navigation {
    #[inline]
    pub(crate) fn access(&self, body: &Body, motion: &Motion, nav: &NavView) -> Access {
        let access = Access::from(body.layers).with_masks(self.collision_mask, self.avoidance_mask);
        access
            .with_jumps(self.jumper)
            .with_doors(motion.opens_doors, motion.breaks_doors)
            .among(nav.barriers_seen)
    }
}
