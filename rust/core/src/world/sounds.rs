//! Noises and calls for help, which last for one tick.

use crate::base::ids::{ActorId, TargetGroupId};
use crate::base::math::Bounds;
use crate::world::spatial::Bvh;
use glam::Vec3;

#[derive(Clone, Copy, Debug)]
pub struct Sound {
    pub at: Vec3,
    pub radius: f32,
    pub source: Option<ActorId>,
    pub faction: Option<TargetGroupId>,
    /// For a call for help: who was seen, and where.
    pub report: Option<(ActorId, Vec3)>,
}

#[derive(Default)]
pub struct Sounds {
    made: Vec<Sound>,
    audible: Vec<Sound>,
    /// Calls for help have no limit, since an index finds the few that reach each listener.
    calls_made: Vec<Sound>,
    calls: Vec<Sound>,
    call_index: Bvh,
}

impl Sounds {
    /// Everyone listens to every noise, so those of one tick are limited.
    pub const MOST: usize = 256;

    /// It is heard in the next tick. False if there are too many.
    pub fn make(&mut self, sound: Sound) -> bool {
        let (list, most) = if sound.report.is_some() {
            (&mut self.calls_made, usize::MAX)
        } else {
            (&mut self.made, Self::MOST)
        };
        (list.len() < most).then(|| list.push(sound)).is_some()
    }

    /// Those that the next tick will hear.
    pub(crate) fn pending(&self) -> impl Iterator<Item = &Sound> {
        self.made.iter().chain(&self.calls_made)
    }

    pub fn begin_tick(&mut self) {
        for (audible, made) in [(&mut self.audible, &mut self.made), (&mut self.calls, &mut self.calls_made)]
        {
            audible.clear();
            audible.append(made);
        }
        let reach = |call: &Sound| Bounds::around([call.at]).grown(Vec3::splat(call.radius));
        self.call_index.rebuild(self.calls.iter().map(reach).zip(0..));
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.audible.is_empty() && self.calls.is_empty()
    }

    /// Whether anything might be heard at this point, by the keenest of ears.
    #[inline]
    pub(crate) fn may_reach(&self, at: Vec3) -> bool {
        self.audible.iter().any(|noise| noise.at.distance_squared(at) <= noise.radius * noise.radius)
            || self.find_call(at, |_| true).is_some()
    }

    #[inline]
    pub(crate) fn noises(&self) -> &[Sound] {
        &self.audible
    }

    /// One of the calls that may carry to this point, of those that `accept` takes.
    #[inline]
    pub(crate) fn find_call(&self, at: Vec3, mut accept: impl FnMut(&Sound) -> bool) -> Option<&Sound> {
        let carries = |bounds: &Bounds| if bounds.nearest(at) == at { 0.0 } else { f32::MAX };
        // A score below every bound ends the search.
        let (index, _) = self
            .call_index
            .best(0.0, carries, |index| accept(&self.calls[index as usize]).then_some(-1.0))?;
        Some(&self.calls[index as usize])
    }
}
