//! Joins regions whose edges run side by side without sharing vertices.

use super::builder::{Builder, Edge};
use crate::math::{Bounds, flat, fraction_along};
use crate::spatial::Bvh;
use glam::Vec3;

/// In metres. Edges that merely touch at a corner make no doorway.
const NARROWEST_SEAM: f32 = 0.02;
/// Two edges face each other if they run within 60 degrees of opposite ways.
const FACING_COSINE: f32 = -0.5;

pub(super) fn join_nearby_edges(builder: &mut Builder, free_edges: &[Edge]) {
    if builder.source.regions.len() < 2 {
        return;
    }
    let mut tree = Bvh::default();
    tree.rebuild(
        free_edges.iter().zip(0..).map(|(edge, index)| (Bounds::around(builder.ends_of(*edge)), index)),
    );
    let touching = builder.source.weld_cell.max_element();
    let margin = builder.source.edge_margin.max(touching);

    for (edge, index) in free_edges.iter().zip(0..) {
        let ends = builder.ends_of(*edge);
        tree.for_each_overlapping(&Bounds::around(ends).grown(Vec3::splat(margin)), |other_index| {
            let other = free_edges[other_index as usize];
            let regions =
                [edge.triangle, other.triangle].map(|triangle| builder.region_of[triangle as usize]);
            if other_index <= index || regions[0] == regions[1] {
                return;
            }
            let willing = [edge, &other].iter().all(|edge| builder.region(edge.triangle).joins_nearby_edges);
            let other_ends = builder.ends_of(other);
            let whole_edges_meet =
                ends[0].distance(other_ends[1]).max(ends[1].distance(other_ends[0])) <= touching;
            if (willing || whole_edges_meet)
                && let Some((here, there)) = shared_stretch(ends, other_ends, margin)
            {
                builder.join_edges(*edge, here, other, there);
            }
        });
    }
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
