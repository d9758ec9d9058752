//! Keeps the few best of many.

use std::collections::BinaryHeap;

/// A score of either sign, as bits that sort as it does, then a number that breaks ties, then the item's place.
type Entry = (u32, u64, usize);

pub(crate) struct Ranking<T> {
    most: usize,
    worst_first: BinaryHeap<Entry>,
    items: Vec<Option<T>>,
    /// The score of the worst, once it is full.
    bar: f32,
}

fn sortable(score: f32) -> u32 {
    if score.is_sign_negative() { !score.to_bits() } else { score.to_bits() | 1 << 31 }
}

fn score_of(bits: u32) -> f32 {
    f32::from_bits(if bits >> 31 == 0 { !bits } else { bits & !(1 << 31) })
}

impl<T> Ranking<T> {
    pub fn new(most: usize) -> Self {
        Self { most, worst_first: BinaryHeap::new(), items: Vec::new(), bar: f32::INFINITY }
    }

    /// Lower is better. Returns the score that the next has to match, once there is one.
    #[inline]
    pub fn offer(&mut self, score: f32, tie_break: u64, item: impl FnOnce() -> T) -> Option<f32> {
        (score <= self.bar).then_some(())?;
        let place = if self.worst_first.len() < self.most {
            self.items.push(None);
            self.items.len() - 1
        } else {
            self.worst_first.peek().filter(|worst| (sortable(score), tie_break) < (worst.0, worst.1))?;
            self.worst_first.pop()?.2
        };
        self.items[place] = Some(item());
        self.worst_first.push((sortable(score), tie_break, place));
        self.bar = score_of(self.worst_first.peek().filter(|_| self.worst_first.len() == self.most)?.0);
        Some(self.bar)
    }

    /// The best first.
    pub fn into_sorted(mut self) -> impl Iterator<Item = T> {
        self.worst_first.into_sorted_vec().into_iter().filter_map(move |entry| self.items[entry.2].take())
    }
}
