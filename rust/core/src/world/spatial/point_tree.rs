//! Boxes round runs of points that are in spatial order. Unlike a tree that is built by splitting, it
//! costs only one pass over the points, so it can be renewed in every tick.

use crate::base::math::{Bounds, flat};
use glam::Vec3;

const FAN_OUT: usize = 8;

/// Sorts points along a Z curve over the ground, in cells of a metre.
fn spatial_key(point: Vec3) -> u32 {
    let spread = |value: i32| {
        let bits = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
        bits.iter().fold(value as u32 & 0xffff, |value, (shift, mask)| (value | value << shift) & mask)
    };
    let cell = (flat(point) + 32768.0).as_ivec2();
    spread(cell.x) | spread(cell.y) << 1
}

#[derive(Default)]
pub(crate) struct PointTree {
    points: Vec<(Vec3, u32)>,
    /// From the leaves up.
    levels: Vec<Vec<Bounds>>,
}

impl PointTree {
    pub fn refit(&mut self, points: impl Iterator<Item = (Vec3, u32)>, is_ordered: bool) {
        self.points.clear();
        self.points.extend(points);
        if !is_ordered {
            self.points.sort_unstable_by_key(|point| (spatial_key(point.0), point.1));
        }
        let depth = self.points.len().max(1).ilog(FAN_OUT) as usize + 1;
        self.levels.resize_with(depth, Vec::new);
        self.levels.iter_mut().for_each(Vec::clear);
        let leaves = self.points.chunks(FAN_OUT).map(|run| Bounds::around(run.iter().map(|point| point.0)));
        self.levels[0].extend(leaves);
        for level in 1..depth {
            let (lower, upper) = self.levels.split_at_mut(level);
            upper[0].extend(
                lower[level - 1]
                    .chunks(FAN_OUT)
                    .map(|run| run.iter().copied().fold(Bounds::EMPTY, Bounds::union)),
            );
        }
    }

    /// The point of the lowest score, if that is at most `limit`. No point in a box scores below `lowest_in`.
    pub fn best(
        &self,
        limit: f32,
        lowest_in: impl Fn(&Bounds) -> f32,
        mut score: impl FnMut(Vec3, u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let mut best = (None, limit);
        if !self.points.is_empty() {
            self.descend(self.levels.len() - 1, 0, &lowest_in, &mut score, &mut best);
        }
        Some((best.0?, best.1))
    }

    fn descend(
        &self,
        level: usize,
        node: usize,
        lowest_in: &impl Fn(&Bounds) -> f32,
        score: &mut impl FnMut(Vec3, u32) -> Option<f32>,
        best: &mut (Option<u32>, f32),
    ) {
        let first = node * FAN_OUT;
        if level == 0 {
            for &(point, index) in self.points[first..].iter().take(FAN_OUT) {
                if let Some(found) = score(point, index).filter(|found| *found <= best.1) {
                    *best = (Some(index), found);
                }
            }
            return;
        }
        let (mut open, mut count) = ([(0.0, 0); FAN_OUT], 0);
        for (child, bounds) in self.levels[level - 1][first..].iter().take(FAN_OUT).enumerate() {
            let bound = lowest_in(bounds);
            open[count] = (bound, first + child);
            count += usize::from(bound <= best.1 && bound < f32::INFINITY);
        }
        open[..count].sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(bound, child) in &open[..count] {
            if bound > best.1 {
                return;
            }
            self.descend(level - 1, child, lowest_in, score, best);
        }
    }
}
