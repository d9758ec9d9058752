//! Noises and calls for help, which last for one tick.

use super::rays::Rays;
use crate::body::Body;
use crate::config::Senses;
use crate::ids::{ActorId, TargetGroupId};
use glam::Vec3;

/// A noise is moved this many metres off the floor or wall that it was made on, which must not count as
/// being in its way.
const CLEARANCE: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Sound {
    pub at: Vec3,
    pub radius: f32,
    pub source: Option<ActorId>,
    pub faction: Option<TargetGroupId>,
    /// For a call for help: who was seen, and where.
    pub report: Option<(ActorId, Vec3)>,
}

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

#[derive(Default)]
pub struct Sounds {
    made: Vec<Sound>,
    audible: Vec<Sound>,
}

impl Sounds {
    /// Everyone listens to every sound, so the sounds of one tick are limited.
    pub const MOST: usize = 256;

    /// It is heard in the next tick. False if there are too many.
    pub fn make(&mut self, sound: Sound) -> bool {
        let fits = self.made.len() < Self::MOST;
        self.made.extend(fits.then_some(sound));
        fits
    }

    pub fn begin_tick(&mut self) {
        self.audible.clear();
        self.audible.append(&mut self.made);
    }

    #[inline]
    pub(crate) fn audible(&self) -> &[Sound] {
        &self.audible
    }
}

#[cfg(test)]
mod tests {
    use crate::behavior::Event;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn hearing_takes_the_smaller_range_and_walls_muffle() {
        for (z, radius, is_heard) in [
            (9.0, 10.0, true),
            (11.0, 10.0, false),
            (19.0, 50.0, true),
            (21.0, 50.0, false),
            (-5.5, 10.0, false),
            (-4.5, 10.0, true),
        ] {
            let mut world = TestWorld::new(80.0, &[wall(0.0, -2.0, 6.0, 0.5, 3.0)]);
            let guard = world.add_agent(Vec3::ZERO, sentry());
            world.make_noise(point(0.0, z), radius, None);
            world.run(0.1);
            let heard = world.times_of(guard, |event| matches!(event, Event::Heard(..)));
            assert_eq!(heard.len(), usize::from(is_heard), "at {z} m of {radius} m");
        }
    }
}
