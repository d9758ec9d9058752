//! The states that an enemy can be in, and their names.

use crate::base::symbol::Symbol;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateId {
    Idle,
    Wander,
    Patrol,
    Pursuit,
    Attack,
    Investigate,
    Returning,
    Stagger,
    Flee,
    Ordered,
    Dead,
    Cover,
    Follow,
    /// One of the game's own.
    Custom(Symbol),
}

impl StateId {
    /// Its place in [`Self::BUILT_IN`], which saves and packets hold. A game's own state counts as the first.
    pub(crate) fn place(self) -> u8 {
        Self::BUILT_IN.iter().position(|known| known.0 == self).unwrap_or(0) as u8
    }

    pub(crate) fn at_place(place: u8) -> Option<Self> {
        Self::BUILT_IN.get(usize::from(place)).map(|known| known.0)
    }

    pub const BUILT_IN: [(Self, &str); 13] = [
        (Self::Idle, "idle"),
        (Self::Wander, "wander"),
        (Self::Patrol, "patrol"),
        (Self::Pursuit, "pursuit"),
        (Self::Attack, "attack"),
        (Self::Investigate, "investigate"),
        (Self::Returning, "returning"),
        (Self::Stagger, "stagger"),
        (Self::Flee, "flee"),
        (Self::Ordered, "ordered"),
        (Self::Dead, "dead"),
        (Self::Cover, "cover"),
        (Self::Follow, "follow"),
    ];

    fn built_in(name: &str) -> Option<Self> {
        Self::BUILT_IN.iter().find(|known| known.1 == name).map(|known| known.0)
    }

    /// Only for a name that has turned up before.
    pub fn find(name: &str) -> Option<Self> {
        Self::built_in(name).or_else(|| Symbol::find(name).map(Self::Custom))
    }

    /// As [`Symbol::exact`].
    pub fn named(name: &str) -> Option<Self> {
        Self::built_in(name).or_else(|| Symbol::exact(name).map(Self::Custom))
    }

    /// As [`Symbol::plain`].
    pub fn plain(name: &str) -> Option<Self> {
        Self::named(&Symbol::plain_spelling(name)?)
    }

    pub fn name(self) -> Arc<str> {
        match self {
            Self::Custom(symbol) => symbol.name(),
            _ => Self::BUILT_IN[usize::from(self.place())].1.into(),
        }
    }

    pub fn is_fighting(self) -> bool {
        matches!(self, Self::Pursuit | Self::Attack | Self::Cover)
    }

    pub fn suits_prey(self) -> bool {
        matches!(self, Self::Idle | Self::Wander | Self::Flee | Self::Dead)
    }
}

impl Serialize for StateId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name())
    }
}

impl<'de> Deserialize<'de> for StateId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("too many names"))
    }
}
