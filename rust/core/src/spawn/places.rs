//! Evenly random points on the walkable floor inside a rectangle.

use crate::base::math::{Bounds, at_height, side};
use crate::base::random::Random;
use crate::world::nav::mesh::{Islands, NONE, NavMesh, NavPoint, mismatch};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

/// In metres. An area with no width is still a strip of floor.
const SHORTEST_SIDE: f32 = 0.02;
/// An island with less than this share of the largest one's area is the top of something.
const LEAST_AREA_SHARE: f32 = 0.15;
/// Floors within this many metres of a height are all at it.
const SAME_FLOOR_HEIGHT: f32 = 1.0;

/// A rectangle on the ground, reaching through every floor above and below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub centre: Vec2,
    pub size: Vec2,
    /// The unit direction of the rectangle's own x.
    pub across: Vec2,
}

impl Area {
    pub fn random_point(&self, random: &mut Random) -> Vec2 {
        self.centre + self.across.rotate(self.size * Vec2::new(random.unit() - 0.5, random.unit() - 0.5))
    }

    pub(super) fn distance(&self, point: Vec2) -> f32 {
        let offset = point - self.centre;
        let local = Vec2::new(self.across.dot(offset), self.across.perp_dot(offset));
        (local.abs() - self.size * 0.5).max(Vec2::ZERO).length()
    }

    pub(super) fn column(&self) -> Bounds {
        Bounds::around(self.corners().map(|corner| at_height(corner, 0.0))).grown(Vec3::Y * f32::MAX)
    }

    fn corners(&self) -> [Vec2; 4] {
        let half = self.size.max(Vec2::splat(SHORTEST_SIDE)) * 0.5;
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|sign| self.centre + self.across.rotate(half * Vec2::from(sign)))
    }
}

struct Piece {
    triangle: u32,
    corners: [Vec2; 3],
    /// The area of this piece and of all before it.
    area_so_far: f32,
}

pub struct Places {
    pieces: Vec<Piece>,
}

impl Places {
    /// The floor in `area` that leads to the triangle `target`, or else the largest island there.
    pub fn find(mesh: &NavMesh, islands: &Islands, area: &Area, target: Option<u32>) -> Self {
        Self::find_near(mesh, islands, area, target, None)
    }

    /// Without a target, the island that is nearest to `height` wins, of those that are not far smaller than
    /// the largest. A roof is often larger than the rooms under it.
    pub(super) fn find_near(
        mesh: &NavMesh,
        islands: &Islands,
        area: &Area,
        target: Option<u32>,
        height: Option<f32>,
    ) -> Self {
        let corners = area.corners();
        let (mut pieces, mut polygon) = (Vec::new(), Vec::new());
        // For each island, its area and how unlikely it is to be the floor at that height.
        let mut merits = FxHashMap::<u32, (f32, f32)>::default();
        mesh.for_each_triangle_in(&area.column(), |triangle| {
            if islands.of(triangle) == NONE
                || !mesh.triangle(triangle).admits(islands.access.with_doors_shut())
            {
                return;
            }
            let rise = height
                .map_or(0.0, |height| mesh.triangle(triangle).bounds().nearest(Vec3::Y * height).y - height);
            let misfit = if rise.abs() < SAME_FLOOR_HEIGHT { 0.0 } else { mismatch(Vec3::Y * rise) };
            polygon.clear();
            polygon.extend(mesh.triangle(triangle).corners);
            (0..4).for_each(|edge| clip(&mut polygon, corners[edge], corners[(edge + 1) % 4]));
            for last in 2..polygon.len() {
                let corners = [polygon[0], polygon[last - 1], polygon[last]];
                let area = side(corners[0], corners[1], corners[2]) * 0.5;
                let merit = merits.entry(islands.of(triangle)).or_insert((0.0, misfit));
                *merit = (merit.0 + area, merit.1.min(misfit));
                pieces.push(Piece { triangle, corners, area_so_far: area });
            }
        });
        let least_area = merits.values().map(|merit| merit.0).fold(0.0, f32::max) * LEAST_AREA_SHARE;
        let large = merits.into_iter().filter(|(_, merit)| merit.0 >= least_area);
        let best = large
            .min_by(|(_, a), (_, b)| a.1.total_cmp(&b.1).then(b.0.total_cmp(&a.0)))
            .map(|island| island.0);
        pieces.retain(|piece| match target {
            _ if piece.area_so_far <= 0.0 => false,
            Some(target) => islands.leads_to(piece.triangle, target),
            None => Some(islands.of(piece.triangle)) == best,
        });
        let mut total = 0.0;
        for piece in &mut pieces {
            total += piece.area_so_far;
            piece.area_so_far = total;
        }
        Self { pieces }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn pick(&self, mesh: &NavMesh, random: &mut Random) -> Option<NavPoint> {
        let share = random.unit() * self.pieces.last()?.area_so_far;
        let piece = self.pieces.get(self.pieces.partition_point(|piece| piece.area_so_far < share))?;
        let [a, b, c] = piece.corners;
        let point = a.lerp(b.lerp(c, random.unit()), random.unit().sqrt());
        Some(mesh.spot_inside(piece.triangle, point))
    }
}

/// Keeps the part of a convex polygon that is to the left of a line.
fn clip(polygon: &mut Vec<Vec2>, from: Vec2, to: Vec2) {
    if polygon.iter().all(|point| side(from, to, *point) >= 0.0) {
        return;
    }
    let count = polygon.len();
    for index in 0..count {
        let (point, next) = (polygon[index], polygon[(index + 1) % count]);
        let (here, there) = (side(from, to, point), side(from, to, next));
        polygon.extend((here >= 0.0).then_some(point));
        polygon.extend((here * there < 0.0).then(|| point.lerp(next, here / (here - there))));
    }
    polygon.drain(..count);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn places_are_spread_by_area_over_the_largest_piece_inside_the_rectangle() {
        // The right-hand island is larger, but less of it is inside.
        let mesh = mesh_of(cells(&[0.0, 1.0, 10.0, 11.0, 90.0], &[0.0, 10.0], |x, _| x != 2));
        let area = Area { centre: Vec2::new(7.0, 5.0), size: Vec2::new(14.0, 4.0), across: Vec2::X };
        let (places, random) =
            (Places::find(&mesh, &Islands::new(&mesh, 1), &area, None), &mut Random::new(1));
        let points: Vec<_> = (0..4000).map(|_| places.pick(&mesh, random).unwrap().at).collect();
        assert!(points.iter().all(|point| point.x <= 10.0 && (2.99..=7.01).contains(&point.z)));
        let in_first_tenth = points.iter().filter(|point| point.x < 1.0).count();
        assert!((340..460).contains(&in_first_tenth), "{in_first_tenth}");
    }
}
