//! The order of a search's open list.

/// A min-heap entry. Non-negative floats order like their bits, which keeps comparisons cheap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cheapest(std::cmp::Reverse<u64>);

impl Cheapest {
    #[inline]
    pub fn new(cost: f32, index: u32) -> Self {
        Self(std::cmp::Reverse(u64::from(cost.to_bits()) << 32 | u64::from(index)))
    }

    #[inline]
    pub fn cost(self) -> f32 {
        f32::from_bits((self.0.0 >> 32) as u32)
    }

    #[inline]
    pub fn index(self) -> u32 {
        self.0.0 as u32
    }
}
