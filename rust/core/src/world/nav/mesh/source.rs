//! What a navmesh is built from: a navigation map as plain data.

use glam::{Affine3A, Vec3};
use std::sync::Arc;

/// The tolerances of a default navigation map, in metres.
const DEFAULT_WELD_CELL: f32 = 0.025;
const DEFAULT_EDGE_MARGIN: f32 = 0.25;
const DEFAULT_LINK_RADIUS: f32 = 1.0;

/// Convex polygons that index into a list of vertices, wound either way.
#[derive(Clone, Default, PartialEq)]
pub struct Polygons {
    pub vertices: Vec<Vec3>,
    indices: Vec<u32>,
    ends: Vec<u32>,
}

impl Polygons {
    pub fn new(vertices: Vec<Vec3>) -> Self {
        Self { vertices, ..Self::default() }
    }

    pub fn push(&mut self, polygon: impl IntoIterator<Item = u32>) {
        self.indices.extend(polygon);
        self.ends.push(self.indices.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(start, end)| &self.indices[*start as usize..*end as usize])
    }
}

#[derive(Clone, PartialEq)]
pub struct RegionSource {
    pub polygons: Arc<Polygons>,
    pub transform: Affine3A,
    pub layers: u32,
    pub travel_cost: f32,
    pub enter_cost: f32,
    /// Whether free edges join those of other regions within the map's margin.
    pub joins_nearby_edges: bool,
}

impl RegionSource {
    pub fn new(polygons: impl Into<Arc<Polygons>>) -> Self {
        Self {
            polygons: polygons.into(),
            transform: Affine3A::IDENTITY,
            layers: 1,
            travel_cost: 1.0,
            enter_cost: 0.0,
            joins_nearby_edges: true,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct LinkSource {
    pub start: Vec3,
    pub end: Vec3,
    pub two_way: bool,
    pub layers: u32,
    pub travel_cost: f32,
    pub enter_cost: f32,
}

impl LinkSource {
    pub fn new(start: Vec3, end: Vec3, two_way: bool) -> Self {
        Self { start, end, two_way, layers: 1, travel_cost: 1.0, enter_cost: 0.0 }
    }
}

#[derive(Clone, PartialEq)]
pub struct MeshSource {
    pub regions: Vec<RegionSource>,
    pub links: Vec<LinkSource>,
    /// Vertices in one cell of this size count as the same vertex.
    pub weld_cell: Vec3,
    pub edge_margin: f32,
    pub link_radius: f32,
}

impl MeshSource {
    /// With the tolerances of a default navigation map.
    pub fn new(regions: Vec<RegionSource>) -> Self {
        Self {
            regions,
            links: Vec::new(),
            weld_cell: Vec3::splat(DEFAULT_WELD_CELL),
            edge_margin: DEFAULT_EDGE_MARGIN,
            link_radius: DEFAULT_LINK_RADIUS,
        }
    }

    pub fn polygon_count(&self) -> usize {
        self.regions.iter().map(|region| region.polygons.count()).sum()
    }
}
