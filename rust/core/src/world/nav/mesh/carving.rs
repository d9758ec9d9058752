//! Replaces a triangle by the pieces that its obstacles cut it into, or by itself once they are gone.

use super::cells::{Cells, Line};
use super::triangles::{Crossing, NavMesh, Triangle};
use super::wiring::Stretch;
use super::{regions, wiring};
use crate::base::math::{flat, nearest_on_segment};
use glam::{Vec2, Vec3};
use std::ops::Range;

/// Edges that share less than this many metres are not joined.
const LEAST_OVERLAP: f32 = 1e-3;
/// However many obstacles overlap, a metre costs no more.
const MOST_TRAVEL_COST: f32 = 1e6;

/// A stretch that lies on one of the cuts, and from where to where along that.
#[derive(Clone, Copy)]
struct Span {
    line: Line,
    extent: [f32; 2],
    /// Its ends are in the order of `extent`.
    stretch: Stretch,
}

impl Span {
    fn part(&self, extent: [f32; 2]) -> Stretch {
        let [from, to] = self.stretch.ends;
        let mut ends =
            extent.map(|at| from.lerp(to, (at - self.extent[0]) / (self.extent[1] - self.extent[0])));
        if self.line.is_reversed {
            ends.reverse();
        }
        Stretch { ends, ..self.stretch }
    }
}

pub(super) fn carve(mesh: &mut NavMesh, whole: u32) {
    let (old, original) = (mesh.pieces_of(whole), mesh.triangle(whole).clone());
    let (mut cells, mut carving) = (Cells::of(&original), mesh.carvings.remove(&whole).unwrap_or_default());
    let region = mesh.region(original.region);
    let (layers, travel_cost) = (region.layers, region.travel_cost);
    for id in &carving.obstacles {
        cells.cut_out(&mesh.obstacles[id].obstacle, region.clearance);
    }
    if (cells.is_touched || carving.pieces.is_some()) && layers != 0 {
        let mut spans = outer_spans(mesh, &old, &original, &cells.directions);
        old.clone().for_each(|triangle| wiring::disconnect(mesh, triangle, |_, _| true));
        carving.pieces.take().into_iter().for_each(|pieces| regions::retire(mesh, pieces));

        let (pieces, born) = (cells.triangulate(), mesh.revision + 1);
        let dormant = &mut mesh.triangles[whole as usize];
        (dormant.layers, dormant.born) = (if cells.is_touched { 0 } else { layers }, born);
        if cells.is_touched {
            let triangles = pieces.iter().map(|piece| {
                let cost = (travel_cost * piece.cost).clamp(Triangle::LEAST_TRAVEL_COST, MOST_TRAVEL_COST);
                let rim = piece.lines.map(|line| original.rim.get(line.cut as usize) == Some(&true));
                let plain = Triangle::new(piece.corners, layers, cost);
                // A thin piece's own corners would give a poor slope.
                Triangle {
                    barriers: piece.barriers,
                    region: original.region,
                    slope: original.slope,
                    born,
                    rim,
                    ..plain
                }
            });
            carving.pieces = Some(mesh.free_triangles.insert(&mut mesh.triangles, triangles));
        }
        let new = carving.pieces.clone().unwrap_or(whole..whole + 1);
        mesh.journal.triangles.extend(new.clone().chain([whole]));
        for (triangle, piece) in new.zip(&pieces) {
            for (edge, line) in (0..3).zip(piece.lines) {
                let mut ends = mesh.triangle(triangle).edge(edge);
                if line.is_reversed {
                    ends.reverse();
                }
                let extent = along(ends, &original, cells.directions[line.cut as usize]);
                spans.push(Span { line, extent, stretch: Stretch { triangle, edge, ends } });
            }
        }
        join_facing(mesh, spans);
    }
    if !carving.obstacles.is_empty() {
        mesh.carvings.insert(whole, carving);
    }
}

fn along(ends: [Vec3; 2], whole: &Triangle, direction: Vec2) -> [f32; 2] {
    ends.map(|end| direction.dot(flat(end) - whole.corners[0]))
}

/// The edges of the neighbours of a triangle, or of its pieces, as the far sides of its own three cuts.
fn outer_spans(mesh: &NavMesh, pieces: &Range<u32>, whole: &Triangle, directions: &[Vec2]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let portals = pieces.clone().flat_map(|piece| mesh.portals_of(piece)).map(|index| mesh.portal(index));
    for portal in portals.filter(|portal| !pieces.contains(&portal.to)) {
        let twin = mesh.portal(portal.twin);
        let Crossing::Edge(edge) = twin.crossing else { continue };
        let [from, to] = portal.flat_ends();
        let misfit = |cut: &u8| {
            let ([start, end], middle) = (whole.edge(*cut).map(flat), from.midpoint(to));
            nearest_on_segment(start, end, middle).distance(middle)
                + f32::from((end - start).dot(to - from) <= 0.0)
        };
        let cut = (0..3).min_by(|a, b| misfit(a).total_cmp(&misfit(b))).map_or(0, u32::from);
        let span = Span {
            line: Line { cut, is_reversed: true },
            extent: along(portal.ends, whole, directions[cut as usize]),
            stretch: Stretch { triangle: portal.to, edge, ends: [twin.ends[1], twin.ends[0]] },
        };
        let is_same_edge = |known: &&mut Span| {
            (known.line, known.stretch.triangle, known.stretch.edge) == (span.line, portal.to, edge)
        };
        match spans.iter_mut().find(is_same_edge) {
            Some(known) => {
                for (end, sign) in [(0, -1.0), (1, 1.0)] {
                    if (span.extent[end] - known.extent[end]) * sign > 0.0 {
                        (known.extent[end], known.stretch.ends[end]) =
                            (span.extent[end], span.stretch.ends[end]);
                    }
                }
            }
            None => spans.push(span),
        }
    }
    spans
}

fn join_facing(mesh: &mut NavMesh, mut spans: Vec<Span>) {
    spans.sort_by_key(|span| span.line);
    for on_cut in spans.chunk_by(|a, b| a.line.cut == b.line.cut) {
        let (near, far) = on_cut.split_at(on_cut.partition_point(|span| !span.line.is_reversed));
        for (a, b) in near.iter().flat_map(|a| far.iter().map(move |b| (a, b))) {
            let shared = [a.extent[0].max(b.extent[0]), a.extent[1].min(b.extent[1])];
            if shared[1] - shared[0] >= LEAST_OVERLAP {
                wiring::join(mesh, a.part(shared), b.part(shared));
            }
        }
    }
}
