//! Lying dead, then going away.

use super::Event;
use super::blackboard::Blackboard;
use crate::config::{CorpseRemoval, Life};
use crate::locomotion::Intent;
use serde::{Deserialize, Serialize};

/// How long sinking or fading takes.
const REMOVAL_TIME: f32 = 1.0;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Corpse {
    elapsed: f32,
    removal: f32,
}

impl Corpse {
    /// A corpse that was saved as gone still has to say so.
    pub fn resumed(self) -> Self {
        Self { removal: self.removal.clamp(0.0, 0.999), ..self }
    }

    pub fn removal_progress(&self) -> f32 {
        self.removal
    }

    pub fn update(&mut self, blackboard: &mut Blackboard, life: &Life, delta: f32) -> Intent {
        self.elapsed += delta;
        if self.elapsed >= life.corpse_time && self.removal < 1.0 {
            self.removal = match life.corpse_removal {
                CorpseRemoval::Sink | CorpseRemoval::Fade => (self.removal + delta / REMOVAL_TIME).min(1.0),
                CorpseRemoval::Vanish => 1.0,
                CorpseRemoval::Keep => 0.0,
            };
            if self.removal >= 1.0 {
                blackboard.events.push_back(Event::Removed);
            }
        }
        Intent { takes_room: false, ..Intent::REST }
    }
}
