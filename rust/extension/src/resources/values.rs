//! How each kind of property is checked on its way in and shown on its way out.

use crate::support::convert::{to_core, to_engine, widen};

use enemy_ai_core::base::math::Bounds;
use glam::Vec3;
use godot::prelude::*;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub trait Kind<Stored, Shown> {
    fn show(stored: &Stored) -> Shown;
    /// The error describes what is allowed.
    fn store(shown: &Shown) -> Result<Stored, String>;
}

/// A resource's settings, which can be reached without binding it. No script may run under the lock.
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    pub fn new(settings: T) -> Self {
        Self(Arc::new(Mutex::new(settings)))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// The settings behind a resource.
pub trait Edited {
    fn changed(&mut self) {}
}

/// A number from 0 up to a limit. The usual limit keeps squares and sums far from overflow.
pub struct UpTo<const MOST: u32>;
pub type Amount = UpTo<1_000_000_000>;
pub type Speed = UpTo<1_000>;
pub type Distance = UpTo<100_000>;
pub type Count = UpTo<100_000>;
pub type Share = UpTo<1>;

impl<const MOST: u32> Kind<f32, f64> for UpTo<MOST> {
    fn show(stored: &f32) -> f64 {
        widen(*stored)
    }

    fn store(shown: &f64) -> Result<f32, String> {
        (0.0..=f64::from(MOST))
            .contains(shown)
            .then_some(*shown as f32)
            .ok_or_else(|| format!("a number from 0 to {MOST}"))
    }
}

impl<const MOST: u32> Kind<u32, i64> for UpTo<MOST> {
    fn show(stored: &u32) -> i64 {
        (*stored).into()
    }

    fn store(shown: &i64) -> Result<u32, String> {
        u32::try_from(*shown)
            .ok()
            .filter(|count| *count <= MOST)
            .ok_or_else(|| format!("a whole number from 0 to {MOST}"))
    }
}

pub type Mask = UpTo<{ u32::MAX }>;

pub struct Positive;

impl Kind<f32, f64> for Positive {
    fn show(stored: &f32) -> f64 {
        widen(*stored)
    }

    fn store(shown: &f64) -> Result<f32, String> {
        Amount::store(shown)
            .ok()
            .filter(|value| *value > 0.0)
            .ok_or_else(|| "a number above 0 and at most 1000000000".into())
    }
}

/// Seconds, where a negative number means never.
pub struct TimeOrNever;

impl Kind<f32, f64> for TimeOrNever {
    fn show(stored: &f32) -> f64 {
        widen(*stored)
    }

    fn store(shown: &f64) -> Result<f32, String> {
        let allowed = || "a number of seconds up to 1000000000, or a negative one for never".into();
        Amount::store(&shown.abs()).map(|_: f32| *shown as f32).map_err(|_| allowed())
    }
}

/// For types whose every value is allowed, or whose type says what is.
pub struct Plain;

impl Kind<bool, bool> for Plain {
    fn show(stored: &bool) -> bool {
        *stored
    }

    fn store(shown: &bool) -> Result<bool, String> {
        Ok(*shown)
    }
}

impl Kind<String, StringName> for Plain {
    fn show(stored: &String) -> StringName {
        stored.into()
    }

    fn store(shown: &StringName) -> Result<String, String> {
        Ok(shown.to_string())
    }
}

impl Kind<String, GString> for Plain {
    fn show(stored: &String) -> GString {
        stored.into()
    }

    fn store(shown: &GString) -> Result<String, String> {
        Ok(shown.to_string())
    }
}

impl Kind<f64, f64> for Plain {
    fn show(stored: &f64) -> f64 {
        *stored
    }

    fn store(shown: &f64) -> Result<f64, String> {
        shown.is_finite().then_some(*shown).ok_or_else(|| "a finite number".into())
    }
}

pub type Scene = Option<Gd<PackedScene>>;

impl<T: GodotClass> Kind<Option<Gd<T>>, Option<Gd<T>>> for Plain {
    fn show(stored: &Option<Gd<T>>) -> Option<Gd<T>> {
        stored.clone()
    }

    fn store(shown: &Option<Gd<T>>) -> Result<Option<Gd<T>>, String> {
        Ok(shown.clone())
    }
}

impl Kind<String, NodePath> for Plain {
    fn show(stored: &String) -> NodePath {
        stored.into()
    }

    fn store(shown: &NodePath) -> Result<String, String> {
        Ok(shown.to_string())
    }
}

impl Kind<Vec3, Color> for Plain {
    fn show(stored: &Vec3) -> Color {
        Color::from_rgb(stored.x, stored.y, stored.z)
    }

    fn store(shown: &Color) -> Result<Vec3, String> {
        let tint = Vec3::new(shown.r, shown.g, shown.b);
        tint.is_finite()
            .then(|| tint.clamp(Vec3::ZERO, Vec3::splat(100.0)))
            .ok_or_else(|| "a finite colour".into())
    }
}

impl Kind<Vec<String>, PackedStringArray> for Plain {
    fn show(stored: &Vec<String>) -> PackedStringArray {
        stored.iter().map(GString::from).collect()
    }

    fn store(shown: &PackedStringArray) -> Result<Vec<String>, String> {
        let names = shown.as_slice().iter().map(GString::to_string);
        (shown.len() <= 64).then(|| names.collect()).ok_or_else(|| "at most 64 names".into())
    }
}

impl Kind<Vec<i32>, PackedInt32Array> for Plain {
    fn show(stored: &Vec<i32>) -> PackedInt32Array {
        stored.as_slice().into()
    }

    /// 0 is let through, since that is what a row added in the inspector starts as.
    fn store(shown: &PackedInt32Array) -> Result<Vec<i32>, String> {
        let valid = shown.len() <= 32 && shown.as_slice().iter().all(|layer| (0..=32).contains(layer));
        valid.then(|| shown.to_vec()).ok_or_else(|| "at most 32 layer numbers, each from 1 to 32".into())
    }
}

impl Kind<Bounds, Aabb> for Plain {
    fn show(stored: &Bounds) -> Aabb {
        Aabb::new(to_engine(stored.min), to_engine(stored.max - stored.min))
    }

    fn store(shown: &Aabb) -> Result<Bounds, String> {
        let bounds = Bounds { min: to_core(shown.position), max: to_core(shown.position + shown.size) };
        let valid = bounds.min.is_finite() && bounds.max.is_finite() && bounds.min.cmple(bounds.max).all();
        valid.then_some(bounds).ok_or_else(|| "a finite box whose size is not negative".into())
    }
}
