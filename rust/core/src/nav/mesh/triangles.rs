//! Triangles, and the portals that join them.

use crate::math::{Bounds, at_height, flat, nearest_on_segment, side};
use crate::spatial::Bvh;
use glam::{Vec2, Vec3};
use std::ops::Range;

/// Marks the absence of a triangle, portal or node.
pub const NONE: u32 = u32::MAX;

/// A point on the mesh. The triangle tells stacked floors apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NavPoint {
    pub triangle: u32,
    pub at: Vec3,
}

/// Corners run anticlockwise in (x, z), so the inside is to the left of every edge.
#[derive(Clone, Debug)]
pub struct Triangle {
    pub corners: [Vec2; 3],
    /// The triangle that shares each whole edge, or [`NONE`].
    pub neighbours: [u32; 3],
    pub layers: u32,
    pub travel_cost: f32,
    pub heights: [f32; 3],
    /// Metres of rise for a metre along x and along z.
    pub slope: Vec2,
    pub(super) portals: Range<u32>,
}

impl Triangle {
    /// Bakes leave upright slivers along the edges of uneven ground. They join their
    /// neighbours, but nothing stands on them. In square metres.
    pub(super) const SLIVER_AREA: f32 = 1e-4;

    pub fn corner(&self, index: usize) -> Vec3 {
        at_height(self.corners[index % 3], self.heights[index % 3])
    }

    pub fn area(&self) -> f32 {
        side(self.corners[0], self.corners[1], self.corners[2]) * 0.5
    }

    pub fn is_sliver(&self) -> bool {
        self.area() < Self::SLIVER_AREA
    }

    pub fn centre(&self) -> Vec2 {
        let [a, b, c] = self.corners;
        a + ((b - a) + (c - a)) / 3.0
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around([0, 1, 2].map(|index| self.corner(index)))
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        let [a, b, c] = self.corners;
        side(a, b, point) >= 0.0 && side(b, c, point) >= 0.0 && side(c, a, point) >= 0.0
    }

    #[inline]
    pub fn surface_at(&self, point: Vec2) -> Vec3 {
        let [a, b, c] = self.heights;
        let height = a + self.slope.dot(point - self.corners[0]);
        at_height(point, height.max(a.min(b).min(c)).min(a.max(b).max(c)))
    }

    pub fn nearest(&self, point: Vec2) -> Vec2 {
        if self.contains(point) {
            return point;
        }
        let on_edge =
            |edge: usize| nearest_on_segment(self.corners[edge], self.corners[(edge + 1) % 3], point);
        let closer =
            |a: Vec2, b: Vec2| if a.distance_squared(point) <= b.distance_squared(point) { a } else { b };
        closer(closer(on_edge(0), on_edge(1)), on_edge(2))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crossing {
    /// Part or all of this edge of the triangle that is being left.
    Edge(u8),
    /// A jump. The far end of a one-way link has a twin that is not `open`.
    Link { layers: u32, cost: f32, open: bool },
}

/// A way out of one triangle into another.
#[derive(Clone, Debug)]
pub struct Portal {
    pub from: u32,
    pub to: u32,
    /// The same geometry, walked the other way.
    pub twin: u32,
    /// The walker's right and left for an edge; take-off and landing for a link.
    pub ends: [Vec3; 2],
    pub crossing: Crossing,
    /// Charged on top of the distance, for entering another region.
    pub toll: f32,
}

impl Portal {
    pub fn is_link(&self) -> bool {
        matches!(self.crossing, Crossing::Link { .. })
    }

    #[inline]
    pub fn flat_ends(&self) -> [Vec2; 2] {
        [flat(self.ends[0]), flat(self.ends[1])]
    }
}

#[derive(Default)]
pub struct NavMesh {
    pub(super) triangles: Vec<Triangle>,
    pub(super) portals: Vec<Portal>,
    pub(super) tree: Bvh,
}

impl NavMesh {
    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> &Triangle {
        &self.triangles[index as usize]
    }

    pub fn portals(&self) -> &[Portal] {
        &self.portals
    }

    #[inline]
    pub fn portal(&self, index: u32) -> &Portal {
        &self.portals[index as usize]
    }

    #[inline]
    pub fn portals_of(&self, triangle: u32) -> Range<u32> {
        self.triangle(triangle).portals.clone()
    }

    #[inline]
    pub fn is_passable(&self, portal: &Portal, layers: u32) -> bool {
        let allowed = |triangle| self.triangle(triangle).layers & layers != 0;
        let open = match portal.crossing {
            Crossing::Edge(_) => true,
            Crossing::Link { layers: needed, open, .. } => open && needed & layers != 0,
        };
        open && allowed(portal.from) && allowed(portal.to)
    }

    pub fn for_each_triangle_in(&self, region: &Bounds, visit: impl FnMut(u32)) {
        self.tree.for_each_overlapping(region, visit);
    }
}
