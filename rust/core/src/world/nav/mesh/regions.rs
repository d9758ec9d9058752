//! Puts regions into a navmesh, takes them out, and moves them.

use super::parts::Move;
use super::patch::Patch;
use super::triangles::{NONE, NavMesh};
use super::wiring;
use crate::base::math::Bounds;
use std::ops::Range;

/// Returns its place among the regions. It is not joined to any other yet.
pub(super) fn insert(mesh: &mut NavMesh, Patch { mut region, triangles, portals }: Patch) -> u32 {
    let slot = mesh.free_regions.insert(&mut mesh.regions, [None].into_iter()).start;
    region.triangles = mesh.free_triangles.insert(&mut mesh.triangles, triangles.into_iter());
    let portals = mesh.free_portals.insert(&mut mesh.portals, portals.into_iter());
    let (first, first_portal) = (region.triangles.start, portals.start);
    for triangle in &mut mesh.triangles[widened(&region.triangles)] {
        (triangle.region, triangle.born) = (slot, mesh.revision + 1);
        triangle.neighbours =
            triangle.neighbours.map(|other| if other == NONE { NONE } else { other + first });
        triangle.portals = triangle.portals.start + first_portal..triangle.portals.end + first_portal;
    }
    for portal in &mut mesh.portals[widened(&portals)] {
        (portal.from, portal.to, portal.twin) =
            (portal.from + first, portal.to + first, portal.twin + first_portal);
    }
    mesh.journal.triangles.extend(region.triangles.clone());
    mesh.journal.areas.push(region.tree.bounds());
    mesh.journal.regions.push(region.tree.bounds());
    mesh.region_slots.insert(region.id, slot);
    mesh.regions[slot as usize] = Some(region);
    slot
}

fn widened(run: &Range<u32>) -> Range<usize> {
    run.start as usize..run.end as usize
}

pub(super) fn remove(mesh: &mut NavMesh, slot: u32) {
    let live = live_triangles(mesh, slot);
    for triangle in &live {
        wiring::disconnect(mesh, *triangle, |mesh, portal| mesh.triangle(portal.to).region != slot);
    }
    for triangle in live {
        wiring::vacate(mesh, mesh.portals_of(triangle));
    }
    let Some(region) = mesh.regions[slot as usize].take() else { return };
    for triangle in region.triangles.clone() {
        if let Some(pieces) = mesh.carvings.remove(&triangle).and_then(|carving| carving.pieces) {
            retire(mesh, pieces);
        }
    }
    for placed in mesh.obstacles.values_mut() {
        placed.triangles.retain(|triangle| !region.triangles.contains(triangle));
        placed.region.take_if(|region| *region == slot);
    }
    mesh.journal.regions.push(region.tree.bounds());
    mesh.journal.lost_jumps.push(region.triangles.clone());
    retire(mesh, region.triangles);
    mesh.journal.areas.push(region.tree.bounds());
    mesh.region_slots.remove(&region.id);
    mesh.free_regions.release(slot..slot + 1);
}

/// For triangles whose portals are gone.
pub(super) fn retire(mesh: &mut NavMesh, run: Range<u32>) {
    for triangle in &mut mesh.triangles[widened(&run)] {
        (triangle.layers, triangle.born, triangle.portals) = (0, mesh.revision + 1, 0..0);
        (triangle.region, triangle.neighbours) = (NONE, [NONE; 3]);
    }
    mesh.journal.triangles.extend(run.clone());
    mesh.free_triangles.release(run);
}

pub(super) fn live_triangles(mesh: &NavMesh, slot: u32) -> Vec<u32> {
    mesh.region(slot).triangles.clone().flat_map(|triangle| mesh.pieces_of(triangle)).collect()
}

/// Its triangles keep their numbers, so whoever stands on one still does. Links are left to be joined again.
pub(super) fn carry(mesh: &mut NavMesh, slot: u32, by: &Move) {
    let own = mesh.region(slot).triangles.clone();
    for whole in own.clone() {
        let pieces = mesh.pieces_of(whole);
        for index in pieces.clone().chain((!pieces.contains(&whole)).then_some(whole)) {
            let triangle = &mut mesh.triangles[index as usize];
            triangle.carry(by);
            for portal in
                mesh.portals[widened(&triangle.portals)].iter_mut().filter(|portal| !portal.is_link())
            {
                portal.ends = portal.ends.map(|end| by.carry(end));
            }
        }
    }
    if let Some(region) = &mut mesh.regions[slot as usize] {
        region.times_moved = region.times_moved.wrapping_add(1);
        region.tree.refit(|index| mesh.triangles[(own.start + index) as usize].bounds());
    }
}

/// `rebuilds` is for when regions have come or gone, and not only moved.
pub(super) fn index(mesh: &mut NavMesh, rebuilds: bool) {
    let bounds_of =
        |slot: u32| mesh.regions[slot as usize].as_ref().map_or(Bounds::EMPTY, |region| region.tree.bounds());
    if rebuilds {
        let all = (0..mesh.regions.len() as u32).map(|slot| (bounds_of(slot), slot));
        mesh.tree.rebuild(all.filter(|(bounds, _)| *bounds != Bounds::EMPTY));
    } else {
        mesh.tree.refit(bounds_of);
    }
}
