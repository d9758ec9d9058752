//! The seeded generator behind every random decision.

use glam::Vec2;
use rand::{Rng, RngCore, SeedableRng};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// PCG is specified bit for bit, so a seed means the same on every platform and release.
#[derive(Clone, Debug)]
pub struct Random {
    generator: rand_pcg::Pcg32,
    seed: u64,
    draws: u64,
}

/// As text for JSON, which would round numbers of this size.
impl Serialize for Random {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{:x}+{:x}", self.seed, self.draws))
        } else {
            (self.seed, self.draws).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Random {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (seed, draws) = if deserializer.is_human_readable() {
            let (text, number) =
                (String::deserialize(deserializer)?, |digits| u64::from_str_radix(digits, 16).ok());
            let parts = text.split_once('+').and_then(|(seed, draws)| number(seed).zip(number(draws)));
            parts.ok_or_else(|| serde::de::Error::custom("not the state of a generator"))?
        } else {
            Deserialize::deserialize(deserializer)?
        };
        let mut random = Self { draws, ..Self::new(seed) };
        random.generator.advance(draws);
        Ok(random)
    }
}

impl RngCore for Random {
    fn next_u32(&mut self) -> u32 {
        self.draws = self.draws.wrapping_add(1);
        self.generator.next_u32()
    }

    fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        bytes.fill_with(|| self.next_u32() as u8);
    }
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { generator: rand_pcg::Pcg32::seed_from_u64(seed), seed, draws: 0 }
    }

    pub fn seed(&mut self) -> u64 {
        self.random()
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        self.random()
    }

    /// The bounds may come in either order.
    pub fn between(&mut self, a: f32, b: f32) -> f32 {
        a + (b - a) * self.unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.random_range(0..count.max(1) as u32) as usize
    }

    /// The place of one of the weights. A lone choice uses no randomness.
    pub fn weighted(&mut self, weights: impl Iterator<Item = f32> + Clone) -> Option<usize> {
        let mut choices = weights.enumerate().filter(|choice| choice.1 > 0.0);
        let (last, _) = choices.clone().last()?;
        if choices.clone().count() == 1 {
            return Some(last);
        }
        let mut share = self.unit() * choices.clone().map(|choice| choice.1).sum::<f32>();
        let found = choices.find(|choice| {
            share -= choice.1;
            share < 0.0
        });
        Some(found.map_or(last, |choice| choice.0))
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.unit() * std::f32::consts::TAU)
    }

    /// Evenly spread over the ring between two radii.
    pub fn in_ring(&mut self, inner: f32, outer: f32) -> Vec2 {
        self.direction() * self.between(inner * inner, outer * outer).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::Random;

    #[test]
    fn a_generator_that_was_saved_goes_on_as_the_original_does() {
        for seed in [0, 7, u64::MAX] {
            let mut random = Random::new(seed);
            (0..100).for_each(|count| _ = (random.below(count), random.seed(), random.unit()));
            let mut copy =
                rmp_serde::from_slice::<Random>(&rmp_serde::to_vec(&random.clone()).unwrap()).unwrap();
            assert_eq!([copy.seed(), copy.seed()], [random.seed(), random.seed()]);
        }
    }
}
