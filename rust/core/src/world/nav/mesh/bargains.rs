//! Cheap ground and cheap links, which make a straight line no longer the cheapest way.

use super::links;
use super::triangles::{Crossing, NavMesh, NavPoint, Triangle};
use crate::base::math::{Bounds, flat_distance};
use glam::Vec3;

/// Ground or a link that saves less than this share is not worth a search.
const WORTHWHILE: f32 = 0.97;
/// Nor is a walk of fewer metres than this.
const SHORT_WALK: f32 = 1.5;

pub(super) fn survey(mesh: &mut NavMesh) {
    let pieces = mesh.carvings.values().filter_map(|carving| carving.pieces.clone()).flatten();
    let costs = mesh
        .regions
        .iter()
        .flatten()
        .map(|region| region.travel_cost)
        .chain(pieces.map(|piece| mesh.triangle(piece).travel_cost));
    let range = costs
        .fold([f32::MAX, Triangle::LEAST_TRAVEL_COST], |[low, high], cost| [low.min(cost), high.max(cost)]);
    let portals = mesh
        .links
        .iter()
        .take_while(|link| link.0.jumper() == 0)
        .filter_map(|link| links::portal_of(mesh, link.1))
        .map(|index| mesh.portal(index));
    let cheap = portals.filter(|portal| {
        let walk = flat_distance(portal.ends[0], portal.ends[1]) * range[1] * WORTHWHILE;
        matches!(portal.crossing, Crossing::Link { layers, cost, .. } if layers != 0 && cost + portal.toll < walk)
    });
    (mesh.cheap_links, mesh.cost_range) = (cheap.map(|portal| portal.ends).collect(), range);
}

fn distance_to_cheap_link(mesh: &NavMesh, point: Vec3) -> f32 {
    mesh.cheap_links.iter().flatten().map(|end| flat_distance(*end, point)).fold(f32::INFINITY, f32::min)
}

/// Whether some detour might cost less than a straight walk over even ground.
pub(crate) fn could_save(mesh: &NavMesh, from: NavPoint, to: Vec3) -> bool {
    let (rate, length) = (mesh.triangle(from.triangle).travel_cost * WORTHWHILE, flat_distance(from.at, to));
    let has_cheaper_ground = mesh.cost_range[0] < rate;
    let distance_to_bargain = |point: Vec3| {
        let distance = |bounds: &Bounds| flat_distance(bounds.nearest(point), point);
        let mut nearest = distance_to_cheap_link(mesh, point);
        if has_cheaper_ground {
            let cheaper = |slot| {
                (mesh.region(slot).travel_cost < rate).then(|| distance(&mesh.region(slot).tree.bounds()))
            };
            let volumes =
                mesh.obstacles.values().map(|placed| &placed.obstacle).filter(|volume| volume.cost() < 1.0);
            let regions = mesh.tree.best(length, distance, cheaper).map(|found| found.1);
            nearest = volumes
                .map(|volume| distance(&volume.outline.reach(0.0)))
                .chain(regions)
                .fold(nearest, f32::min);
        }
        nearest
    };
    length > SHORT_WALK
        && (has_cheaper_ground || !mesh.cheap_links.is_empty())
        && distance_to_bargain(from.at) + distance_to_bargain(to) < length
}

/// For a search towards `from`: the least that a metre costs, and for how many metres that holds before
/// a cheap link could take over. `None` where all ground costs the same, and no link is cheap.
pub(crate) fn cost_bound(mesh: &NavMesh, from: Vec3) -> Option<(f32, f32)> {
    let is_even = mesh.cost_range[0] >= mesh.cost_range[1] && mesh.cheap_links.is_empty();
    (!is_even).then(|| (mesh.cost_range[0], distance_to_cheap_link(mesh, from)))
}
