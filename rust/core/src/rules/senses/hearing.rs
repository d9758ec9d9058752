//! How far a sound carries, in the open and through walls.

use crate::base::body::Body;
use crate::config::Senses;
use crate::world::rays::Rays;
use crate::world::sounds::Sound;
use glam::Vec3;

/// A noise is moved this many metres off the floor or wall that it was made on, which must not count as
/// being in its way.
const CLEARANCE: f32 = 0.3;

impl Sound {
    /// How far it carries to this listener, if it might be heard at all.
    #[inline]
    pub(crate) fn reach(&self, body: &Body, senses: &Senses) -> Option<f32> {
        let reach = if self.report.is_some() { self.radius } else { self.radius.min(senses.hearing_range) };
        (self.source != Some(body.id) && reach > 0.0 && self.at.distance(body.origin) <= reach)
            .then_some(reach)
    }

    pub(crate) fn reaches(&self, body: &Body, senses: &Senses, rays: &mut dyn Rays) -> bool {
        let lifted = || (self.at + Vec3::Y * CLEARANCE).move_towards(body.eyes(), CLEARANCE);
        self.reach(body, senses).is_some_and(|reach| {
            self.at.distance(body.origin) <= reach * senses.hearing_through_walls
                || rays.is_clear(body.eyes(), lifted(), senses.sight_mask)
        })
    }
}
