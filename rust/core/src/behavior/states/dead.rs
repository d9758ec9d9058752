//! Lying dead, then going away.

use crate::behavior::blackboard::Blackboard;
use crate::behavior::context::TickContext;
use crate::behavior::events::Event;
use crate::behavior::state::{Decision, State};
use crate::config::{CorpseRemoval, Life};
use crate::locomotion::Intent;
use serde::{Deserialize, Serialize};

/// How long sinking or fading takes, in seconds.
const REMOVAL_TIME: f32 = 1.0;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Dead {
    elapsed: f32,
    removal: f32,
}

impl Dead {
    /// A corpse that was saved as gone still has to say so.
    pub fn resume(&mut self) {
        self.removal = self.removal.clamp(0.0, 1.0_f32.next_down());
    }

    pub fn removal_progress(&self) -> f32 {
        self.removal
    }

    pub fn decay(&mut self, blackboard: &mut Blackboard, life: &Life, delta: f32) {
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
    }
}

impl State for Dead {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        self.decay(blackboard, &context.config.life, context.delta);
        Decision::Act(Intent { takes_room: false, ..Intent::REST })
    }
}
