//! Lying dead, then going away.

use super::{Event, Mind};
use crate::motion::Intent;
use crate::rules::{CorpseRemoval, Life};

/// How long sinking or fading takes.
const REMOVAL_TIME: f32 = 1.0;

#[derive(Default)]
pub(super) struct Corpse {
    elapsed: f32,
    removal: f32,
}

impl Corpse {
    pub fn removal_progress(&self) -> f32 {
        self.removal
    }

    pub fn update(&mut self, mind: &mut Mind, life: &Life, delta: f32) -> Intent {
        self.elapsed += delta;
        if self.elapsed >= life.corpse_time && self.removal < 1.0 {
            self.removal = match life.corpse_removal {
                CorpseRemoval::Sink | CorpseRemoval::Fade => (self.removal + delta / REMOVAL_TIME).min(1.0),
                CorpseRemoval::Vanish => 1.0,
                CorpseRemoval::Keep => 0.0,
            };
            if self.removal >= 1.0 {
                mind.events.push_back(Event::Removed);
            }
        }
        Intent { takes_room: false, ..Intent::REST }
    }
}
