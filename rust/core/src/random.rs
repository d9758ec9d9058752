//! The seeded generator behind every random decision.

use glam::Vec2;
use rand::{Rng, SeedableRng};

/// PCG is specified bit for bit, so a seed means the same on every platform and release.
#[derive(Clone, Debug)]
pub struct Random(rand_pcg::Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(rand_pcg::Pcg32::seed_from_u64(seed))
    }

    pub fn seed(&mut self) -> u64 {
        self.0.random()
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    /// The bounds may come in either order.
    pub fn between(&mut self, a: f32, b: f32) -> f32 {
        a + (b - a) * self.unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count.max(1) as u32) as usize
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.unit() * std::f32::consts::TAU)
    }

    /// Evenly spread over the ring between two radii.
    pub fn in_ring(&mut self, inner: f32, outer: f32) -> Vec2 {
        self.direction() * self.between(inner * inner, outer * outer).sqrt()
    }
}
