//! What one remembers who has facts or transitions of a game's own.

use crate::config::{EventName, Facts};
use serde::{Deserialize, Serialize};

/// What a row that leads to the current state does to the built-in transitions.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Hold {
    #[default]
    None,
    /// None is taken.
    State,
    /// Only those from one state of a fight to another are.
    Fight,
}

/// The names of these fields, and of those below, are part of the saved format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct OwnBehaviour {
    pub facts: Facts,
    /// Those that no row has had a look at yet.
    pub events: Vec<EventName>,
    pub cooldowns: Vec<RowCooldown>,
    /// The host has carried out the last step of its state, or one has failed.
    pub are_steps_over: bool,
    pub has_step_failed: bool,
    /// The last row that a condition has set off and when, and how many have come in quick succession.
    pub streak: Option<(u8, f64, u8)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RowCooldown {
    pub row: u8,
    /// By its own clock.
    pub ends_at: f64,
    /// It has been caught in a loop.
    pub is_throttled: bool,
}

impl OwnBehaviour {
    pub fn cooldown_of(&self, row: u8) -> Option<RowCooldown> {
        self.cooldowns.iter().find(|cooldown| cooldown.row == row).copied()
    }
}
