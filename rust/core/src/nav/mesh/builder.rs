//! A mesh while its triangles are being joined.

use super::source::{MeshSource, RegionSource};
use super::triangles::{Crossing, NavMesh, Portal};
use glam::Vec3;

/// One edge of one triangle.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub triangle: u32,
    pub index: u8,
}

pub(super) struct Builder<'a> {
    pub source: &'a MeshSource,
    pub mesh: NavMesh,
    pub region_of: Vec<u32>,
}

impl Builder<'_> {
    pub fn ends_of(&self, edge: Edge) -> [Vec3; 2] {
        let triangle = self.mesh.triangle(edge.triangle);
        [triangle.corner(edge.index.into()), triangle.corner(usize::from(edge.index) + 1)]
    }

    pub fn region(&self, triangle: u32) -> &RegionSource {
        &self.source.regions[self.region_of[triangle as usize] as usize]
    }

    /// `ends` run along edge `a`; `other_ends` along `b`.
    pub fn join_edges(&mut self, a: Edge, ends: [Vec3; 2], b: Edge, other_ends: [Vec3; 2]) {
        let first = self.mesh.portals.len() as u32;
        for (from, to, ends, twin) in [(a, b, ends, first + 1), (b, a, other_ends, first)] {
            let same_region = self.region_of[from.triangle as usize] == self.region_of[to.triangle as usize];
            let toll = if same_region { 0.0 } else { self.region(to.triangle).enter_cost.max(0.0) };
            let crossing = Crossing::Edge(from.index);
            self.mesh.portals.push(Portal {
                from: from.triangle,
                to: to.triangle,
                twin,
                ends,
                crossing,
                toll,
            });
        }
    }
}
