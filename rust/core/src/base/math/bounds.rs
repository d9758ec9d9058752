//! Boxes along the axes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// From a box round the feet of upright cylinders to one round their bodies.
    #[inline]
    pub fn round_cylinders(self, radius: f32, height: f32) -> Self {
        Self {
            min: self.min - Vec3::new(radius, 0.0, radius),
            max: self.max + Vec3::new(radius, height, radius),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    /// The share of the way at which a line enters it, which is 0 from inside.
    #[inline]
    pub fn entry(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let along = Vec3::select((to - from).cmpeq(Vec3::ZERO), Vec3::splat(1e-9), to - from);
        let (a, b) = ((self.min - from) / along, (self.max - from) / along);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        (enters <= leaves).then_some(enters)
    }

    #[inline]
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }
}
