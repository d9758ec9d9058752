//! Lying dead, then going away.

use crate::config::{CorpseRemoval, Life};
use serde::{Deserialize, Serialize};

/// How long sinking or fading takes, in seconds.
const REMOVAL_TIME: f32 = 1.0;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Corpse {
    elapsed: f32,
    removal: f32,
}

impl Corpse {
    /// A corpse that was saved as gone still has to say so.
    pub fn resume(&mut self) {
        self.removal = self.removal.clamp(0.0, 1.0_f32.next_down());
    }

    pub fn age(&self) -> f32 {
        self.elapsed
    }

    pub fn is_fresh(&self) -> bool {
        self.elapsed == 0.0
    }

    pub fn removal_progress(&self) -> f32 {
        self.removal
    }

    /// Whether it is sinking or fading, or will be within so many seconds.
    pub fn goes_within(&self, time: f32, life: &Life) -> bool {
        life.corpse_removal != CorpseRemoval::Keep && self.elapsed + time >= life.corpse_time
    }

    /// True once, when it has gone.
    pub fn decay(&mut self, life: &Life, delta: f32) -> bool {
        self.elapsed += delta;
        self.elapsed >= life.corpse_time && self.removal < 1.0 && {
            self.removal = match life.corpse_removal {
                CorpseRemoval::Sink | CorpseRemoval::Fade => (self.removal + delta / REMOVAL_TIME).min(1.0),
                CorpseRemoval::Vanish => 1.0,
                CorpseRemoval::Keep => 0.0,
            };
            self.removal >= 1.0
        }
    }
}
