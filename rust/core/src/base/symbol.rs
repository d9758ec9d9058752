//! A game's own names as small numbers, which are the same for all threads and worlds.

use super::words::words;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

/// The numbers depend on the order in which names turn up, so no result may depend on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(pub(crate) u16);

#[derive(Default)]
struct Table {
    names: Vec<Arc<str>>,
    numbers: FxHashMap<Arc<str>, Symbol>,
}

static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(RwLock::default);

impl Symbol {
    pub const MOST: usize = 65_000;
    pub const LONGEST_PLAIN: usize = 64;

    /// Only for a name that has turned up before.
    pub fn find(name: &str) -> Option<Self> {
        TABLE.read().unwrap_or_else(PoisonError::into_inner).numbers.get(name).copied()
    }

    /// `None` once the numbers have run out.
    pub fn exact(name: &str) -> Option<Self> {
        Self::find(name).or_else(|| {
            let Table { names, numbers } = &mut *TABLE.write().unwrap_or_else(PoisonError::into_inner);
            (names.len() < Self::MOST).then(|| {
                *numbers.entry(name.into()).or_insert_with_key(|name| {
                    names.push(name.clone());
                    Self(names.len() as u16 - 1)
                })
            })
        })
    }

    /// `IsNight`, `is night` and `is_night` are one. `None` also for a name that is too long, or has no word.
    pub fn plain(name: &str) -> Option<Self> {
        Self::exact(&Self::plain_spelling(name)?)
    }

    pub fn plain_spelling(name: &str) -> Option<String> {
        let is_short = name.chars().nth(Self::LONGEST_PLAIN).is_none();
        is_short.then(|| words(name).join("_")).filter(|plain| !plain.is_empty())
    }

    pub fn name(self) -> Arc<str> {
        TABLE.read().unwrap_or_else(PoisonError::into_inner).names[usize::from(self.0)].clone()
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name())
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::exact(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("too many names"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_name_ignores_case_and_punctuation() {
        let all = ["IsNight", " is night", "is_night", "IS-NIGHT"].map(Symbol::plain);
        assert!(all.iter().all(|symbol| symbol.is_some_and(|it| &*it.name() == "is_night")));
        assert_eq!([Symbol::plain("--"), Symbol::plain(&"x".repeat(65))], [None, None]);
    }
}
