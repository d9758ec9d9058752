//! What changes an enemy for a while, or for its whole life.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Far beyond any game, and small enough that products stay finite.
const LARGEST: f32 = 1e9;

/// A burn, a slow, a stun or a fright. The names of these fields are part of the saved format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub name: String,
    /// 0 lasts until it is removed.
    pub duration: f32,
    pub damage_per_second: f32,
    pub damage_type: String,
    pub speed_scale: f32,
    pub stuns: bool,
    pub frightens: bool,
    pub tint: Vec3,
    pub max_stacks: u32,
}

impl Default for Effect {
    fn default() -> Self {
        Self {
            name: String::new(),
            duration: 3.0,
            damage_per_second: 0.0,
            damage_type: String::new(),
            speed_scale: 1.0,
            stuns: false,
            frightens: false,
            tint: Vec3::ONE,
            max_stacks: 1,
        }
    }
}

fn are_amounts(numbers: impl IntoIterator<Item = f32>) -> bool {
    numbers.into_iter().all(|number| (0.0..=LARGEST).contains(&number))
}

impl Effect {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// One that has no name is the same only as one with the same settings.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        if self.name.is_empty() { self == other } else { self.is_named(&other.name) }
    }

    pub(crate) fn is_harmful(&self) -> bool {
        self.damage_per_second > 0.0 || self.speed_scale < 1.0 || self.stuns || self.frightens
    }

    pub(crate) fn is_sound(&self) -> bool {
        let numbers = [self.duration, self.damage_per_second, self.speed_scale];
        are_amounts(numbers.into_iter().chain(self.tint.to_array()))
    }
}

/// What a hit carries beside its damage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Payload {
    pub damage_type: String,
    pub effects: Vec<Arc<Effect>>,
}

/// Each type of damage with what that is multiplied by.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resistances(pub Vec<(String, f32)>);

impl Resistances {
    #[inline]
    pub fn against(&self, damage_type: &str) -> f32 {
        self.0.iter().find(|known| known.0.eq_ignore_ascii_case(damage_type)).map_or(1.0, |known| known.1)
    }
}

/// An elite, a runt, or any other enemy that differs from its kind. The names of these fields are part of the saved
/// format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    pub health_scale: f32,
    pub damage_scale: f32,
    pub speed_scale: f32,
    pub size_scale: f32,
    pub tint: Vec3,
    /// How many times its forebears have split.
    pub splits: u8,
}

impl Default for Variant {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Variant {
    pub const PLAIN: Self = Self {
        name: String::new(),
        health_scale: 1.0,
        damage_scale: 1.0,
        speed_scale: 1.0,
        size_scale: 1.0,
        tint: Vec3::ONE,
        splits: 0,
    };
    pub const SIZES: std::ops::RangeInclusive<f32> = 0.1..=10.0;
    pub const HEALTH_SCALES: std::ops::RangeInclusive<f32> = 1e-3..=1e6;

    /// What a splitter falls into, unless its attack says otherwise.
    pub fn piece() -> Self {
        Self { health_scale: 0.4, damage_scale: 0.5, size_scale: 0.65, ..Self::PLAIN }
    }

    /// One who is both.
    pub fn times(&self, other: &Self) -> Self {
        let within =
            |value: f32, range: std::ops::RangeInclusive<f32>| value.clamp(*range.start(), *range.end());
        Self {
            name: if other.name.is_empty() { &self.name } else { &other.name }.clone(),
            health_scale: within(self.health_scale * other.health_scale, Self::HEALTH_SCALES),
            damage_scale: (self.damage_scale * other.damage_scale).min(LARGEST),
            speed_scale: (self.speed_scale * other.speed_scale).min(LARGEST),
            size_scale: within(self.size_scale * other.size_scale, Self::SIZES),
            tint: (self.tint * other.tint).min(Vec3::splat(LARGEST)),
            splits: self.splits.saturating_add(other.splits),
        }
    }

    pub fn is_sound(&self) -> bool {
        Self::SIZES.contains(&self.size_scale)
            && Self::HEALTH_SCALES.contains(&self.health_scale)
            && are_amounts([self.damage_scale, self.speed_scale].into_iter().chain(self.tint.to_array()))
    }
}
