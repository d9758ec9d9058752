//! Hands out runs of places in a list, and takes them back, so that indices stay put through edits.

use std::ops::Range;

#[derive(Clone, Default)]
pub(super) struct Slots {
    /// In order, and never touching.
    free: Vec<Range<u32>>,
}

impl Slots {
    pub fn insert<T>(&mut self, list: &mut Vec<T>, items: impl ExactSizeIterator<Item = T>) -> Range<u32> {
        let count = items.len() as u32;
        let Some(index) = self.free.iter().position(|run| run.end - run.start >= count) else {
            let start = list.len() as u32;
            list.extend(items);
            return start..start + count;
        };
        let start = self.free[index].start;
        self.free[index].start += count;
        if self.free[index].is_empty() {
            self.free.remove(index);
        }
        list[start as usize..].iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
        start..start + count
    }

    pub fn release(&mut self, mut run: Range<u32>) {
        if run.is_empty() {
            return;
        }
        let index = self.free.partition_point(|free| free.start < run.start);
        if self.free.get(index).is_some_and(|next| next.start == run.end) {
            run.end = self.free.remove(index).end;
        }
        match self.free[..index].last_mut().filter(|before| before.end == run.start) {
            Some(before) => before.end = run.end,
            None => self.free.insert(index, run),
        }
    }
}
