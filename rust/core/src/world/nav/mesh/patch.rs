//! Turns one region's polygons into triangles joined by portals. This can be done on any thread.

use super::parts::{Move, Region, RegionId, Tolerances};
use super::source::RegionSource;
use super::triangles::{Crossing, NONE, Portal, Triangle};
use super::wiring;
use crate::base::math::{flat, side};
use crate::base::steps;
use crate::world::spatial::Bvh;
use glam::{Affine3A, IVec3, Vec3};
use rustc_hash::FxHashMap;

/// The radius of a default bake, in metres.
const DEFAULT_CLEARANCE: f32 = 0.5;

/// A region that is ready to be put into a navmesh.
pub struct Patch {
    pub(super) region: Region,
    pub(super) triangles: Vec<Triangle>,
    pub(super) portals: Vec<Portal>,
}

impl Patch {
    /// Polygons with bad indices or coordinates are left out.
    pub fn build(id: RegionId, source: &RegionSource, tolerances: &Tolerances) -> Self {
        steps::take_all(Self::build_in_steps(id, source, tolerances))
    }

    pub async fn build_in_steps(id: RegionId, source: &RegionSource, tolerances: &Tolerances) -> Self {
        let region = Region {
            id,
            triangles: 0..0,
            tree: Bvh::default(),
            transform: source.transform,
            layers: source.layers,
            travel_cost: source.travel_cost.max(Triangle::LEAST_TRAVEL_COST),
            enter_cost: source.enter_cost.max(0.0),
            joins_nearby_edges: source.joins_nearby_edges,
            clearance: DEFAULT_CLEARANCE,
            times_moved: 0,
            is_refinable: true,
        };
        let mut patch = Self { triangles: triangulate(source, &region).await, region, portals: Vec::new() };
        steps::end().await;
        patch.region.tree.rebuild(patch.triangles.iter().map(Triangle::bounds).zip(0..));
        steps::end().await;
        // The server floors vertices to cells. Rounding comes first, because baked vertices lie
        // on the cells' borders, where the least error changes the floor.
        for snap in [Vec3::round, Vec3::floor] {
            patch.join_shared_edges(tolerances.weld_cell.max(Vec3::splat(1e-3)), snap).await;
        }
        for triangle in &mut patch.triangles {
            triangle.rim = triangle.neighbours.map(|neighbour| neighbour == NONE);
        }
        wiring::group(&mut patch.triangles, &mut patch.portals);
        patch
    }

    /// How far the bake keeps from walls, in metres. Paths keep as far from obstacles.
    pub fn with_clearance(mut self, clearance: f32) -> Self {
        self.region.clearance = clearance.max(0.0);
        self
    }

    /// For a region that has moved while it was being built.
    pub fn moved_to(mut self, transform: Affine3A) -> Self {
        let before = std::mem::replace(&mut self.region.transform, transform);
        if before != transform {
            let by = Move::between(before, transform, self.region.tree.bounds());
            self.triangles.iter_mut().for_each(|triangle| triangle.carry(&by));
            self.portals.iter_mut().for_each(|portal| portal.ends = portal.ends.map(|end| by.carry(end)));
            self.region.tree.refit(|index| self.triangles[index as usize].bounds());
        }
        self
    }

    async fn join_shared_edges(&mut self, cell: Vec3, snap: fn(Vec3) -> Vec3) {
        let mut waiting: FxHashMap<[IVec3; 2], (u32, u8)> = FxHashMap::default();
        for index in 0..self.triangles.len() * 3 {
            steps::end_after(index).await;
            let edge = ((index / 3) as u32, (index % 3) as u8);
            let triangle = &self.triangles[edge.0 as usize];
            if triangle.neighbours[usize::from(edge.1)] != NONE {
                continue;
            }
            let [start, end] = triangle.edge(edge.1).map(|point| snap(point / cell).as_ivec3());
            match waiting.remove(&[end, start]) {
                Some(other) if other.0 != edge.0 => {
                    let first = self.portals.len() as u32;
                    for ((from, edge), (to, _), twin) in [(edge, other, first + 1), (other, edge, first)] {
                        let triangle = &mut self.triangles[from as usize];
                        triangle.neighbours[usize::from(edge)] = to;
                        let (ends, crossing) = (triangle.edge(edge), Crossing::Edge(edge));
                        self.portals.push(Portal { from, to, twin, ends, crossing, toll: 0.0 });
                    }
                }
                _ => drop(waiting.insert([start, end], edge)),
            }
        }
    }
}

async fn triangulate(source: &RegionSource, region: &Region) -> Vec<Triangle> {
    let vertices: Vec<Vec3> =
        source.polygons.vertices.iter().map(|vertex| source.transform.transform_point3(*vertex)).collect();
    let usable = |polygon: &&[u32]| {
        polygon.len() >= 3
            && polygon
                .iter()
                .all(|index| vertices.get(*index as usize).is_some_and(|vertex| vertex.is_finite()))
    };
    let fan =
        |polygon: &[u32], last: usize| [0, last - 1, last].map(|corner| vertices[polygon[corner] as usize]);
    let signed_area = |polygon: &[u32]| -> f32 {
        let doubled = |[a, b, c]: [Vec3; 3]| side(flat(a), flat(b), flat(c));
        (2..polygon.len()).map(|last| doubled(fan(polygon, last)) * 0.5).sum()
    };
    // A sliver's own area says nothing about its winding, so it follows the rest of the region.
    let usual_winding: f32 = source.polygons.iter().filter(usable).map(signed_area).sum();

    let mut triangles = Vec::new();
    for (index, polygon) in source.polygons.iter().enumerate() {
        steps::end_after(index).await;
        if !usable(&polygon) {
            continue;
        }
        let area = signed_area(polygon);
        let winding = if area.abs() < Triangle::SLIVER_AREA { usual_winding } else { area };
        for last in 2..polygon.len() {
            let [a, b, c] = fan(polygon, last);
            if a != b && b != c && c != a {
                let corners = if winding < 0.0 { [a, c, b] } else { [a, b, c] };
                triangles.push(Triangle::new(corners, region.layers, region.travel_cost));
            }
        }
    }
    triangles
}
