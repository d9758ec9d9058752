//! The convex pieces that a flat level is made of.

use crate::base::math::{convex_hull, side};
use glam::{IVec2, Vec2};
use i_triangle::float::triangulatable::Triangulatable;

/// Two sides that are this near are one, in metres.
const TOUCHING: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// All sums of a point of each.
    pub fn swept(self, by: Self) -> Self {
        Self { min: self.min + by.min, max: self.max + by.max }
    }

    pub fn mirrored(self) -> Self {
        Self { min: -self.max, max: -self.min }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    pub fn holds(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    /// Anticlockwise.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.max.with_x(self.min.x)]
    }

    /// The cells of a square grid that it touches. `None` if they are more than `most`.
    pub fn cells(self, side: f32, most: usize) -> Option<impl Iterator<Item = IVec2>> {
        let [low, high] = [self.min, self.max].map(|corner| (corner / side).floor());
        let fits = (high - low + 1.0).max(Vec2::ZERO).element_product() <= most as f32;
        let (low, high) = (low.as_ivec2(), high.as_ivec2());
        fits.then(|| (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y))))
    }
}

/// What a navigation region says of its ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub layers: u32,
    pub travel_cost: f32,
    pub enter_cost: f32,
}

impl Surface {
    /// Ground that nobody has marked is on all layers.
    pub const OPEN: Self = Self { layers: u32::MAX, travel_cost: 1.0, enter_cost: 0.0 };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PieceKind {
    /// With its physics layers.
    Solid(u32),
    /// Likewise. In a side view it is passed from below and from the sides.
    OneWay(u32),
    Floor(Surface),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// Anticlockwise. Two make a thin wall.
    pub(super) corners: Vec<Vec2>,
    pub(super) bounds: Rect,
    pub kind: PieceKind,
}

impl Piece {
    /// The hull of the points. `None` unless they are finite.
    pub fn around(points: impl IntoIterator<Item = Vec2>, kind: PieceKind) -> Option<Self> {
        let points = Vec::from_iter(points);
        let is_sound = !points.is_empty() && points.iter().all(|point| point.is_finite());
        is_sound.then(|| Self {
            bounds: Rect::around(points.iter().copied()),
            corners: convex_hull(points),
            kind,
        })
    }

    /// A polygon that may have hollows, and may be wound either way.
    pub fn filling(outline: &[Vec2], kind: PieceKind) -> Vec<Self> {
        let Some(hull) = Self::around(outline.iter().copied(), kind) else { return Vec::new() };
        let area = |corners: &[Vec2]| {
            corners.windows(2).map(|edge| side(corners[0], edge[0], edge[1])).sum::<f32>().abs()
        };
        if area(outline) >= area(&hull.corners) * 0.999 {
            return vec![hull];
        }
        let outline: Vec<_> = outline.iter().map(Vec2::to_array).collect();
        let mesh = outline.triangulate().to_triangulation::<u32>();
        let triangle = |corners: &[u32]| {
            Self::around(corners.iter().map(|corner| mesh.points[*corner as usize].into()), kind)
        };
        mesh.indices.chunks(3).filter_map(triangle).collect()
    }

    pub fn corners(&self) -> &[Vec2] {
        &self.corners
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn centre(&self) -> Vec2 {
        self.bounds.min.midpoint(self.bounds.max)
    }

    pub fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Option<Self> {
        Self::around(self.corners.iter().copied().map(map), self.kind)
    }

    /// Grows by a square tile to its right, so that a row of them is baked as one. Returns whether it did.
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        let (own, other) = (self.bounds, next.bounds);
        let fits = self.kind == next.kind
            && own.min.with_x(own.max.x).abs_diff_eq(other.min, TOUCHING)
            && (own.max.y - other.max.y).abs() <= TOUCHING
            && self.corners == own.corners()
            && next.corners == other.corners();
        if fits {
            self.bounds = own.union(other);
            self.corners.copy_from_slice(&self.bounds.corners());
        }
        fits
    }
}
