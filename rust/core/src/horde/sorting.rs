//! Keeps a horde's rows in spatial order. Neighbours then share cache lines, and the chunks that are drawn are compact.

use super::drawing::CHUNK_SIZE;
use super::members::Horde;
use crate::base::math::flat;
use glam::Vec3;
use std::ops::Range;

/// Every row is put in order once in this many ticks.
const ROUND_TICKS: u32 = 240;
/// Sorting a large horde at once would be a hitch, so it is sorted two blocks of this many rows at a time.
const BLOCK: usize = 4096;
/// All are sorted at once if one in this many, and so many more, have been put out of order.
const STRAY_SHARE: usize = 8;
const LEAST_STRAYS: usize = 256;

/// Along a Hilbert curve over the ground, in cells of two metres. It has no jumps, so any run of rows is compact.
fn hilbert_key(point: Vec3) -> u32 {
    let cell = (flat(point) * 0.5 + 2048.0).as_ivec2();
    let (mut x, mut y, mut key) = (cell.x as u32, cell.y as u32, 0);
    for bit in (0..12).rev() {
        let (right, up) = (x >> bit & 1, y >> bit & 1);
        key = key << 2 | (right * 3) ^ up;
        let (mirror, swap) = ((right & !up).wrapping_neg(), (x ^ y) & up.wrapping_sub(1));
        (x, y) = (x ^ swap ^ mirror, y ^ swap ^ mirror);
    }
    key
}

/// The two blocks that are sorted together in this turn. Rounds of neighbours alternate with rounds of blocks that are
/// further apart, so that a row soon gets to the other end.
fn pair(round: u32, turn: usize, blocks: usize) -> [usize; 2] {
    let gap = if round.is_multiple_of(2) { 1 } else { 1 << (round / 2 % blocks.ilog2()) };
    let first =
        (turn / gap * gap * 2 + turn % gap + (round as usize / 2 + round as usize % 2) % 2 * gap) % blocks;
    let second = (first + gap) % blocks;
    [first.min(second), first.max(second)]
}

impl Horde {
    pub(super) fn note_stray(&mut self, row: usize) {
        self.strays += 1;
        self.note_change(row);
    }

    pub(super) fn note_change(&mut self, row: usize) {
        let chunk = row / CHUNK_SIZE;
        self.changed_chunks.resize(self.changed_chunks.len().max(chunk + 1), false);
        (self.changed_chunks[chunk], self.tree_is_current) = (true, false);
    }

    /// Call once a tick.
    pub(super) fn keep_in_order(&mut self) {
        let (count, tick) = (self.len(), self.work.tick);
        let blocks = count.div_ceil(BLOCK);
        let is_due = blocks <= 2 && tick.is_multiple_of(ROUND_TICKS);
        if is_due || self.strays > count / STRAY_SHARE + LEAST_STRAYS {
            self.sort([0..count, 0..0]);
            self.strays = 0;
        } else if blocks > 2 {
            let (turns, phase) = (blocks.div_ceil(2), (tick % ROUND_TICKS) as usize);
            let turn_at = |phase: usize| (phase * turns).div_ceil(ROUND_TICKS as usize);
            for turn in turn_at(phase)..turn_at(phase + 1) {
                let pair = pair(tick / ROUND_TICKS, turn, blocks);
                self.sort(pair.map(|block| block * BLOCK..count.min((block + 1) * BLOCK)));
                // It takes a few rounds to bring a stray home.
                self.strays -= self.strays.div_ceil(turns * 4);
            }
        }
    }

    /// As if the second run followed the first.
    fn sort(&mut self, [first, second]: [Range<usize>; 2]) {
        let row_of = |place: usize| {
            if place < first.len() { first.start + place } else { second.start + place - first.len() }
        };
        let mut order = std::mem::take(&mut self.work.order);
        order.clear();
        let rows = first.clone().chain(second.clone());
        order.extend(
            rows.zip(0..).map(|(row, place)| u64::from(hilbert_key(self.motions[row].feet)) << 32 | place),
        );
        order.sort_unstable();
        for start in 0..order.len() {
            let mut place = start;
            loop {
                let source = std::mem::replace(&mut order[place], place as u64) as u32 as usize;
                if source == start || source == place {
                    break;
                }
                let (to, from) = (row_of(place), row_of(source));
                self.motions.swap(to, from);
                self.members.swap(to, from);
                self.looks.swap(to, from);
                place = source;
            }
        }
        self.work.order = order;
        for run in [first, second] {
            self.indices.extend(run.clone().map(|row| (self.motions[row].id, row as u32)));
            run.step_by(CHUNK_SIZE).for_each(|row| self.note_change(row));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ids::HordeId;
    use crate::base::math::at_height;
    use crate::base::random::Random;
    use crate::config::Config;

    #[test]
    fn each_step_along_the_curve_leads_to_a_neighbouring_cell() {
        let mut cells: Vec<_> =
            (0..4096).map(|it| Vec3::new((it % 64) as f32, 0.0, (it / 64) as f32) * 2.0).collect();
        cells.sort_by_key(|cell| hilbert_key(*cell));
        assert!(cells.windows(2).all(|pair| pair[0].distance(pair[1]) == 2.0));
    }

    #[test]
    fn a_large_horde_that_has_got_mixed_up_comes_into_order_and_keeps_its_ids() {
        for blocks in [3, 8, 13] {
            let (mut horde, mut random) = (Horde::new(HordeId(1), &Config::hunter(), 1), Random::new(1));
            let places: Vec<_> =
                (0..BLOCK * blocks - 100).map(|_| at_height(random.in_ring(0.0, 200.0), 0.0)).collect();
            let ids: Vec<_> = places.iter().map(|at| horde.spawn(*at, None).unwrap()).collect();
            horde.strays = 0;
            for _ in 0..ROUND_TICKS * 20 {
                horde.work.tick += 1;
                horde.keep_in_order();
            }
            assert!(horde.motions.is_sorted_by_key(|motion| hilbert_key(motion.feet)), "{blocks} blocks");
            assert!(ids.iter().zip(&places).all(|(id, at)| horde.feet_of(*id) == Some(*at)));
        }
    }
}
