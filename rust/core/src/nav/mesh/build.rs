//! Turns regions and links into triangles joined by portals.

use super::builder::{Builder, Edge};
use super::seams;
use super::source::{MeshSource, RegionSource};
use super::triangles::{Crossing, NONE, NavMesh, Portal, Triangle};
use crate::math::{flat, side};
use glam::{IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// The least cost of a metre. On free ground a search could not tell near from far.
const LEAST_TRAVEL_COST: f32 = 0.01;

impl NavMesh {
    /// Polygons with bad indices or coordinates are left out.
    pub fn build(source: &MeshSource) -> Self {
        let mut builder = Builder { source, mesh: Self::default(), region_of: Vec::new() };
        for (index, region) in source.regions.iter().enumerate() {
            triangulate(region, &mut builder.mesh.triangles);
            builder.region_of.resize(builder.mesh.triangles.len(), index as u32);
        }
        let mesh = &mut builder.mesh;
        let solid = mesh.triangles.iter().zip(0..).filter(|(triangle, _)| !triangle.is_sliver());
        mesh.tree.rebuild(solid.map(|(triangle, index)| (triangle.bounds(), index)));

        // The server floors vertices to cells. Rounding comes first, because baked vertices lie
        // on the cells' borders, where the least error changes the floor.
        builder.join_shared_edges(Vec3::round);
        let free_edges = builder.join_shared_edges(Vec3::floor);
        seams::join_nearby_edges(&mut builder, &free_edges);
        builder.join_links();
        builder.group_portals();
        builder.mesh
    }
}

fn triangulate(region: &RegionSource, triangles: &mut Vec<Triangle>) {
    let vertices: Vec<Vec3> =
        region.polygons.vertices.iter().map(|vertex| region.transform.transform_point3(*vertex)).collect();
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
    let usual_winding: f32 = region.polygons.iter().filter(usable).map(signed_area).sum();

    for polygon in region.polygons.iter().filter(usable) {
        let area = signed_area(polygon);
        let winding = if area.abs() < Triangle::SLIVER_AREA { usual_winding } else { area };
        for last in 2..polygon.len() {
            let [a, b, c] = fan(polygon, last);
            if a != b && b != c && c != a {
                triangles.push(make_triangle(if winding < 0.0 { [a, c, b] } else { [a, b, c] }, region));
            }
        }
    }
}

fn make_triangle(corners: [Vec3; 3], region: &RegionSource) -> Triangle {
    let mut triangle = Triangle {
        corners: corners.map(flat),
        neighbours: [NONE; 3],
        layers: region.layers,
        travel_cost: region.travel_cost.max(LEAST_TRAVEL_COST),
        heights: corners.map(|corner| corner.y),
        slope: Vec2::ZERO,
        portals: 0..0,
    };
    if !triangle.is_sliver() {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        triangle.slope = -flat(normal) / normal.y;
    }
    triangle
}

impl Builder<'_> {
    /// Returns the edges that found no partner.
    fn join_shared_edges(&mut self, snap: fn(Vec3) -> Vec3) -> Vec<Edge> {
        let cell = self.source.weld_cell.max(Vec3::splat(1e-3));
        let key = |point: Vec3| snap(point / cell).as_ivec3();
        let count = self.mesh.triangles.len() as u32;
        let edges = || (0..count).flat_map(|triangle| (0..3).map(move |index| Edge { triangle, index }));

        let mut waiting: FxHashMap<[IVec3; 2], Edge> = FxHashMap::default();
        for edge in edges() {
            if !self.is_free(edge) {
                continue;
            }
            let ends = self.ends_of(edge);
            let [start, end] = ends.map(key);
            match waiting.remove(&[end, start]) {
                Some(other) if other.triangle != edge.triangle => {
                    for (a, b) in [(edge, other), (other, edge)] {
                        self.mesh.triangles[a.triangle as usize].neighbours[usize::from(a.index)] =
                            b.triangle;
                    }
                    self.join_edges(edge, ends, other, self.ends_of(other));
                }
                _ => drop(waiting.insert([start, end], edge)),
            }
        }
        edges().filter(|edge| self.is_free(*edge)).collect()
    }

    fn is_free(&self, edge: Edge) -> bool {
        self.mesh.triangle(edge.triangle).neighbours[usize::from(edge.index)] == NONE
    }

    fn join_links(&mut self) {
        for link in &self.source.links {
            let anchor = |point: Vec3| self.mesh.nearest_within(point, self.source.link_radius);
            let (Some(start), Some(end)) = (anchor(link.start), anchor(link.end)) else { continue };
            let cost = start.at.distance(end.at) * link.travel_cost.max(0.0);
            let first = self.mesh.portals.len() as u32;
            for (from, to, open, twin) in [(start, end, true, first + 1), (end, start, link.two_way, first)] {
                self.mesh.portals.push(Portal {
                    from: from.triangle,
                    to: to.triangle,
                    twin,
                    ends: [from.at, to.at],
                    crossing: Crossing::Link { layers: link.layers, cost, open },
                    toll: link.enter_cost.max(0.0),
                });
            }
        }
    }

    /// Sorts the portals so that each triangle's lie together.
    fn group_portals(&mut self) {
        let mesh = &mut self.mesh;
        let mut order: Vec<u32> = (0..mesh.portals.len() as u32).collect();
        order.sort_by_key(|index| mesh.portal(*index).from);
        let mut moved_to = vec![0; order.len()];
        for (new, old) in (0..).zip(&order) {
            moved_to[*old as usize] = new;
        }
        let renumbered = |old: &u32| Portal {
            twin: moved_to[mesh.portal(*old).twin as usize],
            ..mesh.portal(*old).clone()
        };
        mesh.portals = order.iter().map(renumbered).collect();
        for (index, portal) in (0..).zip(&mesh.portals) {
            let range = &mut mesh.triangles[portal.from as usize].portals;
            *range = if range.start == range.end { index } else { range.start }..index + 1;
        }
    }
}
