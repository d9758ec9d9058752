//! What a game adds to the built-in behaviour.

use super::expression::Expression;
use super::states::StateId;
use crate::base::symbol::Symbol;
use serde::{Deserialize, Serialize};

/// Something that happens once, for a transition to wait for. The names of these variants are part of the saved format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventName {
    Finished,
    Failed,
    Hit,
    Noise,
    Alarm,
    CorpseFound,
    KillSeen,
    TargetFound,
    TargetLost,
    /// One that the game sends.
    Own(Symbol),
}

impl EventName {
    pub const BUILT_IN: [(Self, &str); 9] = [
        (Self::Finished, "finished"),
        (Self::Failed, "failed"),
        (Self::Hit, "hit"),
        (Self::Noise, "noise"),
        (Self::Alarm, "alarm"),
        (Self::CorpseFound, "corpse_found"),
        (Self::KillSeen, "kill_seen"),
        (Self::TargetFound, "target_found"),
        (Self::TargetLost, "target_lost"),
    ];

    /// As [`Symbol::plain`].
    pub fn named(name: &str) -> Option<Self> {
        let plain = Symbol::plain_spelling(name)?;
        let built_in = Self::BUILT_IN.iter().find(|known| known.1 == plain).map(|known| known.0);
        built_in.or_else(|| Symbol::exact(&plain).map(Self::Own))
    }
}

/// A row that a game has added to the transition table. Its states have their plain names.
#[derive(Clone, Debug)]
pub struct TransitionRow {
    /// Its place in the profile, where rows that are empty or wrong count too.
    pub number: u8,
    /// Empty is any.
    pub from: Vec<StateId>,
    pub to: StateId,
    pub event: Option<EventName>,
    pub condition: Option<Expression>,
    pub cooldown: f32,
    pub counts_allies: bool,
    /// What the game is told when it is taken.
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Behaviour {
    pub rows: Vec<TransitionRow>,
    /// Those of the spots that it visits instead of wandering.
    pub activities: Vec<Symbol>,
    pub ally_range: f32,
}

impl Default for Behaviour {
    fn default() -> Self {
        Self { rows: Vec::new(), activities: Vec::new(), ally_range: 8.0 }
    }
}

impl Behaviour {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.activities.is_empty()
    }

    pub fn row(&self, number: u8) -> Option<&TransitionRow> {
        self.rows.iter().find(|row| row.number == number)
    }

    #[inline]
    pub fn waits_for(&self, event: EventName) -> bool {
        self.rows.iter().any(|row| row.event == Some(event))
    }
}
