//! Whether an obstacle would cut a way off, without cutting the mesh.
//!
//! The ground outside a convex obstacle is the union of the half-planes beyond its sides. So a flood only has to know,
//! for each triangle, beyond which of the sides it has been.

use super::cells::ON_CUT;
use super::triangles::{NavMesh, NavPoint, Triangle};
use crate::base::math::{Bounds, flat};
use crate::world::nav::obstacles::{Access, HalfPlane, Outline};
use glam::Vec2;
use rustc_hash::FxHashMap;

/// A set of the obstacle's sides. A triangle that it does not touch has all.
type Sides = u32;
const ALL: Sides = Sides::MAX;

struct Cut {
    sides: Vec<HalfPlane>,
    reach: Bounds,
}

impl Cut {
    fn beyond(&self, points: &[Vec2]) -> Sides {
        let is_beyond = |side: &HalfPlane| points.iter().any(|point| side.distance(*point) > ON_CUT);
        self.sides.iter().zip(0..Sides::BITS).map(|(side, bit)| Sides::from(is_beyond(side)) << bit).sum()
    }

    fn touches(&self, triangle: &Triangle) -> bool {
        let is_clear_of =
            |side: &HalfPlane| triangle.corners.iter().all(|corner| side.distance(*corner) >= -ON_CUT);
        self.reach.overlaps(&triangle.bounds()) && !self.sides.iter().any(is_clear_of)
    }

    /// All that can be walked to within the triangle, from beyond these sides.
    fn spread(&self, triangle: &Triangle, mut reached: Sides) -> Sides {
        let mut done = 0;
        while reached != done {
            let bit = (reached & !done).trailing_zeros();
            let (side, mut outside) = (&self.sides[bit as usize], Vec::with_capacity(4));
            for edge in 0..3 {
                let ends = [triangle.corners[edge], triangle.corners[(edge + 1) % 3]];
                let [from, to] = ends.map(|end| side.distance(end) - ON_CUT);
                outside.extend((from > 0.0).then_some(ends[0]));
                outside
                    .extend(((from > 0.0) != (to > 0.0)).then(|| ends[0].lerp(ends[1], from / (from - to))));
            }
            (reached, done) = (reached | self.beyond(&outside), done | 1 << bit);
        }
        reached
    }
}

impl NavMesh {
    /// Whether there would be no way from one spot to the other, with a wall of this outline.
    pub(crate) fn would_block(&self, outline: &Outline, [from, to]: [NavPoint; 2], access: Access) -> bool {
        let widest = self.regions.iter().flatten().map(|region| region.clearance).fold(0.0, f32::max);
        let mut cuts = FxHashMap::default();
        self.for_each_triangle_in(&outline.reach(widest), |index| {
            let margin = self.region(self.triangle(index).region).clearance;
            let cut = Cut { sides: outline.sides(margin), reach: outline.reach(margin) };
            cuts.extend(cut.touches(self.triangle(index)).then_some((index, cut)));
        });
        let mut is_cut = vec![false; self.triangles.len()];
        cuts.keys().for_each(|index| is_cut[*index as usize] = true);
        let cut_of = |triangle: u32| is_cut[triangle as usize].then(|| &cuts[&triangle]);
        let sides_at = |triangle, points: &[Vec2]| cut_of(triangle).map_or(ALL, |cut| cut.beyond(points));
        let (mut reached, wanted) = (vec![0; self.triangles.len()], sides_at(to.triangle, &[flat(to.at)]));
        let mut open = vec![(from.triangle, sides_at(from.triangle, &[flat(from.at)]))];
        while let Some((triangle, entered)) = open.pop() {
            if entered & !reached[triangle as usize] == 0 {
                continue;
            }
            let sides = cut_of(triangle).map_or(ALL, |cut| cut.spread(self.triangle(triangle), entered));
            reached[triangle as usize] |= sides;
            if triangle == to.triangle && sides & wanted != 0 {
                return false;
            }
            for portal in self.portals_of(triangle).map(|index| self.portal(index)) {
                if reached[portal.to as usize] == ALL || !self.is_passable(portal, access) {
                    continue;
                }
                let ends = portal.flat_ends();
                let (exit, entry) = if portal.is_link() { ends.split_at(1) } else { (&ends[..], &ends[..]) };
                let (left, arrived) = (sides & sides_at(triangle, exit), sides_at(portal.to, entry));
                let is_one_cut =
                    !portal.is_link() && cut_of(triangle).is_some() && cut_of(portal.to).is_some();
                open.extend(
                    (left != 0).then_some((portal.to, if is_one_cut { left & arrived } else { arrived })),
                );
            }
        }
        true
    }
}
