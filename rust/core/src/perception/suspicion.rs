//! The meter that fills between a first glimpse and the chase.

use super::actors::Actor;
use super::lookout::Candidate;
use crate::config::Senses;
use crate::ids::ActorId;

/// Nearer than [`PLAIN_RATE_SHARE`], the meter fills up to this many times as fast.
const FASTEST: f32 = 4.0;
/// The meter fills at its plain rate beyond this share of the sight range.
const PLAIN_RATE_SHARE: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Suspicion {
    /// From 0 to 1.
    pub level: f32,
    pub suspect: Option<ActorId>,
    /// The gain in a second. It is 0 while the suspect is out of view.
    rate: f32,
}

impl Suspicion {
    pub fn is_rising(&self) -> bool {
        self.rate > 0.0
    }

    pub fn see(&mut self, found: Option<(Candidate, &Actor)>, senses: &Senses) {
        self.rate = found.map_or(0.0, |(candidate, actor)| {
            self.suspect = Some(candidate.id);
            let nearness =
                (senses.sight_range * PLAIN_RATE_SHARE / candidate.distance.max(0.01)).clamp(1.0, FASTEST);
            nearness * actor.visibility / senses.detection_time.max(1e-3)
        });
    }

    pub fn set_certain(&mut self, of: ActorId) {
        *self = Self { level: 1.0, suspect: Some(of), rate: 0.0 };
    }

    pub fn update(&mut self, senses: &Senses, delta: f32) {
        if self.is_rising() {
            self.level = (self.level + self.rate * delta).min(1.0);
        } else if self.level > 0.0 {
            self.level = (self.level - delta / senses.suspicion_drain_time.max(delta)).max(0.0);
            self.suspect = self.suspect.filter(|_| self.level > 0.0);
        }
    }
}
