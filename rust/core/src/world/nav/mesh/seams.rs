//! Joins regions along their rims, as the navigation server does.

use super::regions::live_triangles;
use super::triangles::{NONE, NavMesh};
use super::wiring;
use super::wiring::Stretch;
use crate::base::math::{Bounds, flat, fraction_along};
use glam::Vec3;

/// In metres. Edges that merely touch at a corner make no doorway.
const NARROWEST_SEAM: f32 = 0.02;
/// Two edges face each other if they run within 60 degrees of opposite ways.
const FACING_COSINE: f32 = -0.5;

/// Makes the seams from each of `regions` to those that are `apart` from it what they should be now. Seams
/// that still hold keep their portals.
pub(super) fn rejoin(mesh: &mut NavMesh, regions: &[u32], apart: impl Fn(u32, u32) -> bool) {
    let touching = mesh.tolerances.weld_cell.max_element();
    let margin = mesh.tolerances.edge_margin.max(touching);
    let (mut rim, mut doubtful) = (Vec::new(), Vec::new());
    for &region in regions {
        let mut has_company = false;
        let around = mesh.region(region).tree.bounds().grown(Vec3::splat(margin));
        mesh.tree.for_each_overlapping(&around, |other| has_company |= apart(region, other));
        for triangle in live_triangles(mesh, region) {
            if mesh.triangle(triangle).rim == [false; 3] {
                continue;
            }
            rim.extend(rim_of(mesh, triangle).filter(|_| has_company));
            for index in mesh.portals_of(triangle) {
                let portal = mesh.portal(index).clone();
                if !portal.is_link() && apart(region, mesh.triangle(portal.to).region) {
                    wiring::forget_neighbour(mesh, index);
                    wiring::forget_neighbour(mesh, portal.twin);
                    doubtful.push((triangle, portal.to));
                }
            }
        }
    }
    let mut held = Vec::new();
    // Edges that meet end to end go first, since they take no other.
    for reach in [touching, margin] {
        let is_free = |mesh: &NavMesh, edge: &Stretch| {
            mesh.triangle(edge.triangle).neighbours[usize::from(edge.edge)] == NONE
        };
        let mut nearby = Vec::new();
        for edge in &rim {
            let region = mesh.triangle(edge.triangle).region;
            if is_free(mesh, edge) {
                let around = Bounds::around(edge.ends).grown(Vec3::splat(reach));
                mesh.for_each_whole_in(
                    &around,
                    |other| apart(region, other),
                    |whole| {
                        nearby.extend(mesh.pieces_of(whole).flat_map(|piece| rim_of(mesh, piece)));
                    },
                );
            }
            for other in nearby.drain(..) {
                let regions = [region, mesh.triangle(other.triangle).region];
                let is_willing = regions.iter().all(|region| mesh.region(*region).joins_nearby_edges);
                let gap = edge.ends[0].distance(other.ends[1]).max(edge.ends[1].distance(other.ends[0]));
                let seam = match () {
                    _ if !is_free(mesh, edge) || !is_free(mesh, &other) => None,
                    _ if gap <= touching => Some((edge.ends, other.ends)),
                    _ if reach == margin && is_willing => shared_stretch(edge.ends, other.ends, margin),
                    // An obstacle has cut one of two edges that met end to end.
                    _ if reach == margin && mesh.is_piece(edge.triangle) | mesh.is_piece(other.triangle) => {
                        shared_stretch(edge.ends, other.ends, touching)
                    }
                    _ => None,
                };
                if let Some((here, there)) = seam {
                    let is_new = wiring::find_join(mesh, edge, &other).is_none();
                    mesh.journal.areas.extend(is_new.then(|| Bounds::around(here)));
                    wiring::join(mesh, Stretch { ends: here, ..*edge }, Stretch { ends: there, ..other });
                    held.extend([(edge.triangle, other.triangle), (other.triangle, edge.triangle)]);
                }
            }
        }
    }
    held.sort_unstable();
    for (triangle, other) in doubtful.into_iter().filter(|seam| held.binary_search(seam).is_err()) {
        mesh.journal.areas.push(mesh.triangle(other).bounds());
        wiring::disconnect(mesh, triangle, |_, portal| portal.to == other && !portal.is_link());
    }
}

fn rim_of(mesh: &NavMesh, index: u32) -> impl Iterator<Item = Stretch> {
    let triangle = mesh.triangle(index);
    let on_rim = (0..3).filter(|edge| triangle.rim[usize::from(*edge)]);
    on_rim.map(move |edge| Stretch { triangle: index, edge, ends: triangle.edge(edge) })
}

/// The parts of two edges that face each other within `margin`.
fn shared_stretch(a: [Vec3; 2], b: [Vec3; 2], margin: f32) -> Option<([Vec3; 2], [Vec3; 2])> {
    let heading = |[start, end]: [Vec3; 2]| flat(end - start).normalize_or_zero();
    if heading(a).dot(heading(b)) > FACING_COSINE {
        return None;
    }
    let onto = |[start, end]: [Vec3; 2], point: Vec3| {
        start.lerp(end, fraction_along(flat(start), flat(end), flat(point)))
    };
    let here = [onto(a, b[1]), onto(a, b[0])];
    let there = [onto(b, here[1]), onto(b, here[0])];
    let gap = here[0].distance(there[1]).max(here[1].distance(there[0]));
    (gap <= margin + 1e-4 && here[0].distance(here[1]) >= NARROWEST_SEAM).then_some((here, there))
}
