//! The room that a body takes on the ground.

use glam::Vec2;
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

/// Sizes keep this many bits after the first, so that bodies which are nearly alike share a navmesh.
const KEPT_BITS: u32 = 4;
/// A whole number that rounding has left just below itself still counts.
const ROUNDING: f32 = 1.001;

/// An octagon round its middle: how far it reaches along x, along z, and along the diagonals. That is exact for a
/// rectangle, and for any body in a corridor of square or isometric tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Silhouette([f32; 3]);

impl Silhouette {
    pub fn round(radius: f32) -> Self {
        Self([radius; 3])
    }

    /// The points are measured from its middle.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let reach = |at: Vec2| [at.x, at.y, (at.x + at.y) * FRAC_1_SQRT_2];
        let widest = |all: [f32; 3], own: [f32; 3]| std::array::from_fn(|axis| all[axis].max(own[axis]));
        Self(points.into_iter().map(Vec2::abs).map(reach).fold([0.0; 3], widest))
    }

    /// Up to 6% smaller, in steps that are whole numbers of `unit`. So it fits a gap of whole tiles if the body does. A
    /// body that is just as wide as such a gap gives up half a unit, which leaves it a strip to walk on.
    pub fn coarse(self, unit: f32) -> Self {
        let cut = |reach: f32| {
            let units = (reach / unit * ROUNDING).max(1.0);
            let units = f32::from_bits(units.to_bits() & u32::MAX << (f32::MANTISSA_DIGITS - 1 - KEPT_BITS));
            (units - 0.5 * f32::from(units % 4.0 == 0.0)) * unit
        };
        Self(self.0.map(cut))
    }

    pub fn half_size(self) -> Vec2 {
        Vec2::new(self.0[0], self.0[1])
    }

    /// That of a box.
    pub fn boxed(half_size: Vec2) -> Self {
        Self::around([half_size])
    }

    /// Half of its narrow side.
    pub fn least(self) -> f32 {
        self.0[0].min(self.0[1])
    }

    pub fn most(self) -> f32 {
        self.0[0].max(self.0[1])
    }

    pub(super) fn corners(self) -> [Vec2; 8] {
        let [x, y, diagonal] = self.0;
        let sum = (diagonal * SQRT_2).max(self.most());
        let quarter = [Vec2::new(x, (sum - x).min(y)), Vec2::new((sum - y).min(x), y)];
        let signs = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
        std::array::from_fn(|index| quarter[index % 2] * signs[index / 2])
    }
}
