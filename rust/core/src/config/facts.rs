//! What a condition can read.

use crate::base::symbol::Symbol;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// Only for telling a game of a mistyped name.
static DECLARED: LazyLock<Mutex<FxHashSet<Symbol>>> = LazyLock::new(Mutex::default);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Health,
    HasTarget,
    SeesTarget,
    TargetDistance,
    TargetHealth,
    StateTime,
    AlliesNear,
    Suspicion,
    HomeDistance,
    CarriesItem,
    /// One that the game sets.
    Own(Symbol),
}

impl Fact {
    pub const BUILT_IN: [(Self, &str); 10] = [
        (Self::Health, "health"),
        (Self::HasTarget, "has_target"),
        (Self::SeesTarget, "sees_target"),
        (Self::TargetDistance, "target_distance"),
        (Self::TargetHealth, "target_health"),
        (Self::StateTime, "state_time"),
        (Self::AlliesNear, "allies_near"),
        (Self::Suspicion, "suspicion"),
        (Self::HomeDistance, "home_distance"),
        (Self::CarriesItem, "carries_item"),
    ];

    /// Counting stops here, so that a crowd costs no more than a pack.
    pub const MOST_ALLIES: u8 = 32;

    /// As [`Symbol::plain`].
    pub fn named(name: &str) -> Option<Self> {
        let plain = Symbol::plain_spelling(name)?;
        let built_in = Self::BUILT_IN.iter().find(|known| known.1 == plain).map(|known| known.0);
        built_in.or_else(|| Symbol::exact(&plain).map(Self::Own))
    }

    pub fn name(self) -> Arc<str> {
        match self {
            Self::Own(name) => name.name(),
            _ => Self::BUILT_IN.iter().find(|known| known.0 == self).map_or("", |known| known.1).into(),
        }
    }

    pub fn is_yes_or_no(self) -> bool {
        matches!(self, Self::HasTarget | Self::SeesTarget | Self::CarriesItem)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum FactValue {
    YesOrNo(bool),
    Number(f64),
    Text(Arc<str>),
}

impl FactValue {
    /// In characters.
    pub const LONGEST_TEXT: usize = 256;

    /// Text counts as true unless it is empty.
    #[inline]
    pub fn number(&self) -> f64 {
        match self {
            Self::YesOrNo(holds) => f64::from(*holds),
            Self::Number(number) => *number,
            Self::Text(text) => f64::from(!text.is_empty()),
        }
    }
}

/// Those that the game has set, for one enemy or for all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts(Vec<(Symbol, FactValue)>);

impl Facts {
    pub const MOST: usize = 1024;

    #[inline]
    fn place_of(&self, name: Symbol) -> Result<usize, usize> {
        self.0.binary_search_by_key(&name.0, |fact| fact.0.0)
    }

    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&FactValue> {
        Some(&self.0[self.place_of(name).ok()?].1)
    }

    /// `None` removes it. False if there are too many.
    pub fn set(&mut self, name: Symbol, value: Option<FactValue>) -> bool {
        match (self.place_of(name), value) {
            (Ok(place), Some(value)) => self.0[place].1 = value,
            (Ok(place), None) => drop(self.0.remove(place)),
            (Err(_), Some(_)) if self.0.len() >= Self::MOST => return false,
            (Err(place), Some(value)) => {
                Self::declare(name);
                self.0.insert(place, (name, value))
            }
            (Err(_), None) => {}
        }
        true
    }

    /// For one that may be set later.
    pub fn declare(name: Symbol) {
        DECLARED.lock().unwrap_or_else(PoisonError::into_inner).insert(name);
    }

    /// Those that anyone has set or declared so far.
    pub fn read_declared<R>(read: impl FnOnce(&FxHashSet<Symbol>) -> R) -> R {
        read(&DECLARED.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn by_name(&self) -> BTreeMap<Arc<str>, &FactValue> {
        self.0.iter().map(|(name, value)| (name.name(), value)).collect()
    }
}

impl Serialize for Facts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.by_name().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Facts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut facts = Self::default();
        let all = BTreeMap::<String, FactValue>::deserialize(deserializer)?;
        let fit = all
            .into_iter()
            .all(|(name, value)| Symbol::plain(&name).is_some_and(|name| facts.set(name, Some(value))));
        fit.then_some(facts).ok_or_else(|| serde::de::Error::custom("too many facts, or one with no name"))
    }
}
