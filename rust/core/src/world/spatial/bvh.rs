//! A bounding-box tree, for "which is nearest" among triangles and among targets.

use crate::base::math::Bounds;

/// The items that one leaf holds, at most.
const LEAF_SIZE: usize = 4;
/// The branches that a search keeps pending. Each level halves the items, so 2^32 of them fit.
const MOST_DEPTH: usize = 40;

#[derive(Clone, Copy)]
struct Branch {
    bounds: Bounds,
    first: u32,
    count: u32,
    /// The first child follows its parent directly. 0 marks a leaf.
    second_child: u32,
}

/// Rebuilding reuses the buffers, so a tree of steady size allocates nothing.
#[derive(Clone, Default)]
pub struct Bvh {
    branches: Vec<Branch>,
    items: Vec<(Bounds, u32)>,
}

impl Bvh {
    pub fn rebuild(&mut self, items: impl IntoIterator<Item = (Bounds, u32)>) {
        self.branches.clear();
        self.items.clear();
        self.items.extend(items);
        if !self.items.is_empty() {
            self.split(0, self.items.len());
        }
    }

    /// For items that have moved. The tree keeps its shape, which suits those that move together.
    pub fn refit(&mut self, bounds_of: impl Fn(u32) -> Bounds) {
        self.items.iter_mut().for_each(|item| item.0 = bounds_of(item.1));
        for index in (0..self.branches.len()).rev() {
            let branch = self.branches[index];
            self.branches[index].bounds = match branch.second_child as usize {
                0 => self.leaf_items(&branch).iter().fold(Bounds::EMPTY, |all, item| all.union(item.0)),
                second => self.branches[index + 1].bounds.union(self.branches[second].bounds),
            };
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.branches.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    fn split(&mut self, first: usize, count: usize) {
        let items = &mut self.items[first..first + count];
        let bounds = items.iter().fold(Bounds::EMPTY, |all, item| all.union(item.0));
        let index = self.branches.len();
        self.branches.push(Branch { bounds, first: first as u32, count: count as u32, second_child: 0 });
        if count <= LEAF_SIZE {
            return;
        }
        let axis = (bounds.max - bounds.min).max_position();
        let centre = |item: &(Bounds, u32)| item.0.min[axis] + item.0.max[axis];
        let half = count / 2;
        items.select_nth_unstable_by(half, |a, b| centre(a).total_cmp(&centre(b)));
        self.split(first, half);
        self.branches[index].second_child = self.branches.len() as u32;
        self.split(first + half, count - half);
    }

    fn leaf_items(&self, branch: &Branch) -> &[(Bounds, u32)] {
        &self.items[branch.first as usize..][..branch.count as usize]
    }

    /// The item with the lowest `score`, if that is at most `limit`. `lowest_in` must never
    /// exceed the score of anything inside the box that it is given.
    pub fn best(
        &self,
        mut limit: f32,
        lowest_in: impl Fn(&Bounds) -> f32,
        mut score: impl FnMut(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let mut best = None;
        let mut stack = [(0u32, lowest_in(&self.branches.first()?.bounds)); MOST_DEPTH];
        let mut depth = 1;
        while depth > 0 {
            depth -= 1;
            let (index, lowest) = stack[depth];
            if lowest > limit {
                continue;
            }
            let branch = &self.branches[index as usize];
            if branch.second_child == 0 {
                for (bounds, item) in self.leaf_items(branch) {
                    if lowest_in(bounds) <= limit
                        && let Some(found) = score(*item).filter(|found| *found <= limit)
                    {
                        (best, limit) = (Some((*item, found)), found);
                    }
                }
                continue;
            }
            let [a, b] = [index + 1, branch.second_child]
                .map(|child| (child, lowest_in(&self.branches[child as usize].bounds)));
            (stack[depth], stack[depth + 1]) = if a.1 < b.1 { (b, a) } else { (a, b) };
            depth += 2;
        }
        best
    }

    pub fn for_each_overlapping(&self, region: &Bounds, mut visit: impl FnMut(u32)) {
        if !self.branches.is_empty() {
            self.visit_below(0, region, &mut visit);
        }
    }

    fn visit_below(&self, index: u32, region: &Bounds, visit: &mut impl FnMut(u32)) {
        let branch = &self.branches[index as usize];
        if !branch.bounds.overlaps(region) {
            return;
        }
        if branch.second_child == 0 {
            let inside = self.leaf_items(branch).iter().filter(|item| item.0.overlaps(region));
            inside.for_each(|item| visit(item.1));
        } else {
            self.visit_below(index + 1, region, visit);
            self.visit_below(branch.second_child, region, visit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;
    use proptest::prelude::*;

    fn any_box() -> impl Strategy<Value = Bounds> {
        (prop::array::uniform3(-50.0_f32..50.0), 0.0_f32..20.0)
            .prop_map(|(at, size)| Bounds::around([at.into()]).grown(Vec3::splat(size)))
    }

    fn tree_of(boxes: &[Bounds]) -> Bvh {
        let mut tree = Bvh::default();
        tree.rebuild(boxes.iter().copied().zip(0..));
        tree
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn the_best_is_the_nearest_within_the_limit(
            boxes in prop::collection::vec(any_box(), 0..60),
            limit in 0.0_f32..60.0,
        ) {
            let distance = |bounds: &Bounds| bounds.nearest(Vec3::ZERO).length();
            let found = tree_of(&boxes).best(limit, distance, |index| Some(distance(&boxes[index as usize])));
            let expected = boxes.iter().map(distance).filter(|distance| *distance <= limit).reduce(f32::min);
            prop_assert_eq!(found.map(|found| found.1), expected);
        }

        #[test]
        fn every_overlapping_item_is_visited_once(
            boxes in prop::collection::vec(any_box(), 0..60),
            region in any_box(),
        ) {
            let mut found = Vec::new();
            tree_of(&boxes).for_each_overlapping(&region, |index| found.push(index as usize));
            found.sort();
            let expected: Vec<_> = (0..boxes.len()).filter(|index| boxes[*index].overlaps(&region)).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
