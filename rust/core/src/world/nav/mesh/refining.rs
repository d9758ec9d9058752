//! Splits large triangles that many obstacles stand on.
//!
//! A change cuts its whole triangle anew, along all the obstacles on it. On a floor of two triangles, each new wall
//! would cost more than the last.

use super::edit::MeshEdit;
use super::patch::Patch;
use super::source::{Polygons, RegionSource};
use super::triangles::{NavMesh, Triangle};
use crate::base::math::flat;
use glam::{Vec2, Vec3};

/// A triangle with more obstacles than this has its region refined, until no edge has more than this near it.
const CROWDED: usize = 24;
const ROOMY: usize = 8;
/// No shorter edge is split, in metres.
const SHORTEST_EDGE: f32 = 6.0;
/// The outline of a region that has been refined may be this many metres longer, by rounding.
const OUTLINE_TOLERANCE: f32 = 0.5;

/// It depends on nothing but the edge, so the triangles on both sides of one agree.
fn wants_split([from, to]: [Vec3; 2], obstacles: &[Vec2]) -> bool {
    let (middle, length) = (flat(from + to) * 0.5, flat(to - from).length());
    length > SHORTEST_EDGE
        && obstacles.iter().filter(|at| at.distance(middle) < length * 0.5).nth(ROOMY).is_some()
}

/// The corner that the longest of the edges to split starts at.
fn edge_to_split(corners: [Vec3; 3], obstacles: &[Vec2]) -> Option<usize> {
    let edge = |start: &usize| [corners[*start], corners[(start + 1) % 3]];
    let length = |start: &usize| flat(edge(start)[1] - edge(start)[0]).length();
    (0..3).filter(|start| wants_split(edge(start), obstacles)).max_by(|a, b| length(a).total_cmp(&length(b)))
}

fn corners_of(triangle: &Triangle) -> [Vec3; 3] {
    [0, 1, 2].map(|corner| triangle.corner(corner))
}

fn outline_length(triangles: &[Triangle]) -> f32 {
    let rims = triangles
        .iter()
        .flat_map(|it| (0..3).filter(|edge| it.rim[usize::from(*edge)]).map(|edge| it.edge(edge)));
    rims.map(|[from, to]| f64::from(from.distance(to))).sum::<f64>() as f32
}

/// For a region in which one of these triangles is crowded, if there is any.
pub(crate) fn refinement(mesh: &mut NavMesh, changed: &[u32]) -> Option<MeshEdit> {
    let is_crowded = |whole: &&u32| mesh.carvings.get(whole).is_some_and(|it| it.obstacles.len() > CROWDED);
    let mut crowded = changed.iter().filter(is_crowded).map(|whole| mesh.triangle(*whole)).peekable();
    crowded.peek()?;
    let obstacles: Vec<_> =
        mesh.obstacles.values().map(|placed| flat(placed.obstacle.outline.centre())).collect();
    // An edge that was split would no longer match that of a neighbour which joins only equal ones.
    let may_split =
        mesh.region_slots.len() == 1 || mesh.regions.iter().flatten().all(|it| it.joins_nearby_edges);
    let can_help = |it: &&Triangle| {
        mesh.region(it.region).is_refinable && edge_to_split(corners_of(it), &obstacles).is_some()
    };
    let slot = crowded.find(can_help).filter(|_| may_split)?.region;
    let region = mesh.region(slot);
    let old = &mesh.triangles()[region.triangles.start as usize..region.triangles.end as usize];
    let (mut open, mut vertices): (Vec<_>, Vec<_>) = (old.iter().map(corners_of).collect(), Vec::new());
    while let Some(corners) = open.pop() {
        let Some(start) = edge_to_split(corners, &obstacles) else {
            vertices.extend(corners);
            continue;
        };
        let [a, b, c] = [0, 1, 2].map(|step| corners[(start + step) % 3]);
        open.extend([[a, (a + b) * 0.5, c], [(a + b) * 0.5, b, c]]);
    }
    let mut polygons = Polygons::new(vertices);
    (0..polygons.vertices.len() as u32).step_by(3).for_each(|first| polygons.push(first..first + 3));
    let source = RegionSource {
        layers: region.layers,
        travel_cost: region.travel_cost,
        enter_cost: region.enter_cost,
        joins_nearby_edges: region.joins_nearby_edges,
        ..RegionSource::new(polygons)
    };
    let mut patch = Patch::build(region.id, &source, &mesh.tolerances).with_clearance(region.clearance);
    patch.region.transform = region.transform;
    // Corners that were welded without being equal can leave a crack.
    if outline_length(&patch.triangles) > outline_length(old) + OUTLINE_TOLERANCE {
        mesh.regions[slot as usize].as_mut()?.is_refinable = false;
        return None;
    }
    let mut edit = MeshEdit::default();
    edit.set_region(patch);
    Some(edit)
}
