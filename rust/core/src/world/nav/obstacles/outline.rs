//! The room that an obstacle takes: a convex footprint, between two heights.

use crate::base::math::{Bounds, at_height, convex_hull, flat, nearest_on_segment, side};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// An obstacle that has moved less than this many metres is left where it was.
const TOLERANCE: f32 = 0.05;
/// Something that hangs this far above a navmesh is walked under, in metres.
const HEADROOM: f32 = 1.2;
/// A bake floats above the floor, so a low obstacle reaches up by this much, to at most that height.
const LOW_REACH: f32 = 0.6;
const LOW_HEIGHT: f32 = 1.2;
/// A navmesh within this many metres of a tall obstacle's top lies on it.
const ON_TOP: f32 = 0.1;
/// The sides of a footprint are merged below the first angle, and its corners cut above the second.
/// In radians.
const LEAST_TURN: f32 = 0.3;
const MOST_TURN: f32 = 0.87;
/// The corners of those sides stick out by less than this share of the margin.
const CORNER_OVERSHOOT: f32 = 1.15;

/// The points that lie at most `offset` along `normal` from `origin`.
#[derive(Clone, Copy)]
pub(crate) struct HalfPlane {
    origin: Vec2,
    pub normal: Vec2,
    offset: f32,
}

impl HalfPlane {
    /// Negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.normal.dot(point - self.origin) - self.offset
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// Anticlockwise. One makes a circle with the radius, and two a capsule.
    corners: Vec<Vec2>,
    radius: f32,
    bottom: f32,
    top: f32,
}

impl Outline {
    /// The convex hull of the points, widened sideways by `radius`. `None` unless all is finite.
    pub fn around(points: &[Vec3], radius: f32) -> Option<Self> {
        let Bounds { min, max } = Bounds::around(points.iter().copied());
        let is_sound =
            !points.is_empty() && points.iter().all(|point| point.is_finite()) && radius.is_finite();
        is_sound.then(|| Self {
            corners: convex_hull(points.iter().copied().map(flat)),
            radius: radius.max(0.0),
            bottom: min.y,
            top: max.y,
        })
    }

    pub fn centre(&self) -> Vec3 {
        let first = self.corners[0];
        let offset =
            self.corners.iter().map(|corner| *corner - first).sum::<Vec2>() / self.corners.len() as f32;
        at_height(first + offset, self.bottom.midpoint(self.top))
    }

    pub(crate) fn corners(&self) -> &[Vec2] {
        &self.corners
    }

    pub fn radius(&self) -> f32 {
        self.radius
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// The nearest point of the hull's edge, and whether `point` is inside the hull.
    pub fn nearest(&self, point: Vec2) -> (Vec2, bool) {
        let on_edges = self.edges().map(|(from, to)| nearest_on_segment(from, to, point));
        let nearest = on_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        let is_inside = self.corners.len() > 2 && self.edges().all(|(from, to)| side(from, to, point) > 0.0);
        (nearest.unwrap_or(point), is_inside)
    }

    /// Measured flat, and 0 inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        let (nearest, is_inside) = self.nearest(point);
        if is_inside { 0.0 } else { (nearest.distance(point) - self.radius).max(0.0) }
    }

    /// How far it would have to move to become `other`.
    pub(crate) fn difference(&self, other: &Self) -> f32 {
        let farthest = |a: &Self, b: &Self| {
            let outside = a.corners.iter().map(|corner| (*corner, b.nearest(*corner)));
            outside.map(|(corner, (edge, _))| corner.distance(edge)).fold(0.0, f32::max)
        };
        let sizes = [self.radius - other.radius, self.bottom - other.bottom, self.top - other.top];
        let flat = if self.corners == other.corners {
            0.0
        } else {
            farthest(self, other).max(farthest(other, self))
        };
        sizes.into_iter().map(f32::abs).fold(flat, f32::max)
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.difference(other) <= TOLERANCE
    }

    pub(crate) fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3) {
        let centre = self.centre();
        self.corners.iter_mut().for_each(|corner| *corner = flat(carried(at_height(*corner, centre.y))));
        let rise = carried(centre).y - centre.y;
        (self.bottom, self.top) = (self.bottom + rise, self.top + rise);
    }

    /// Holds all the navmesh that it is in the way on, with this margin round it.
    pub fn reach(&self, margin: f32) -> Bounds {
        let highest = (self.top - ON_TOP).max((self.top + LOW_REACH).min(self.bottom + LOW_HEIGHT));
        let ends = |corner: &Vec2| [self.bottom - HEADROOM, highest].map(|height| at_height(*corner, height));
        let width = (self.radius + margin) * CORNER_OVERSHOOT;
        Bounds::around(self.corners.iter().flat_map(ends)).grown(Vec3::new(width, 0.0, width))
    }

    /// The sides of a polygon that holds the footprint and a margin round it.
    pub(crate) fn sides(&self, margin: f32) -> Vec<HalfPlane> {
        let mut edges: Vec<Vec2> = self.edges().map(|(from, to)| to - from).collect();
        edges.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let mut normals: Vec<Vec2> = Vec::new();
        for normal in edges.into_iter().map(|edge| -edge.perp().normalize_or(Vec2::X)) {
            if normals.iter().all(|known| known.dot(normal) < LEAST_TURN.cos()) {
                normals.push(normal);
            }
        }
        let mut angles: Vec<f32> = normals.iter().map(|normal| normal.to_angle()).collect();
        angles.sort_by(f32::total_cmp);
        let width = self.radius + margin;
        if width > 0.0 {
            for (from, to) in angles.iter().zip(angles[1..].iter().chain([&(angles[0] + TAU)])) {
                let parts = ((to - from) / MOST_TURN).ceil();
                normals.extend(
                    (1..parts as u32).map(|part| Vec2::from_angle(from + (to - from) * part as f32 / parts)),
                );
            }
        } else if self.corners.len() < 3 {
            normals.extend([normals[0].perp(), -normals[0].perp(), -normals[0]]);
        }
        let touching = |normal: Vec2| {
            let along = |corner: &&Vec2| normal.dot(**corner - self.corners[0]);
            let origin = self.corners.iter().max_by(|a, b| along(a).total_cmp(&along(b)));
            HalfPlane { origin: origin.copied().unwrap_or_default(), normal, offset: width }
        };
        normals.into_iter().map(touching).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn its_sides_hold_the_margin_and_little_more(
            points in prop::collection::vec(prop::array::uniform3(-2.0_f32..2.0), 1..12),
            radius in 0.0_f32..1.0,
            probe in prop::array::uniform2(-5.0_f32..5.0),
        ) {
            let points: Vec<Vec3> = points.into_iter().map(Vec3::from).collect();
            let (outline, probe) = (Outline::around(&points, radius).unwrap(), Vec2::from(probe));
            prop_assert!(points.iter().all(|point| outline.distance(flat(*point)) < 1e-4));
            let is_held = outline.sides(0.5).iter().all(|side| side.distance(probe) <= 0.0);
            let distance = outline.distance(probe);
            prop_assert!(if is_held { distance < 1.0 } else { distance > 0.499 }, "{is_held} at {distance}");
        }
    }
}
