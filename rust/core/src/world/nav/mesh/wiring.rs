//! Adds and removes portals, keeping each triangle's together and each paired with its twin.

use super::triangles::{Crossing, NONE, NavMesh, Portal, Triangle};
use glam::Vec3;

/// The end of a portal that is this near to a corner is at it, in metres.
const AT_CORNER: f32 = 0.005;

/// Part or all of one edge of one triangle, in the edge's own direction.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub triangle: u32,
    pub edge: u8,
    pub ends: [Vec3; 2],
}

pub(super) fn find_join(mesh: &NavMesh, a: &Stretch, b: &Stretch) -> Option<u32> {
    mesh.portals_of(a.triangle).find(|index| {
        let portal = mesh.portal(*index);
        portal.to == b.triangle && portal.crossing == Crossing::Edge(a.edge)
    })
}

/// Joins two stretches that face each other. Edges that are joined already keep their portals.
pub(super) fn join(mesh: &mut NavMesh, a: Stretch, b: Stretch) {
    let [(a, a_is_whole), (b, b_is_whole)] = [a, b].map(|stretch| snapped(mesh, stretch));
    let portal = |from: Stretch, to: Stretch| {
        let toll = mesh.toll(mesh.triangle(from.triangle), mesh.triangle(to.triangle));
        let crossing = Crossing::Edge(from.edge);
        Portal { from: from.triangle, to: to.triangle, twin: NONE, ends: from.ends, crossing, toll }
    };
    match find_join(mesh, &a, &b) {
        Some(index) => {
            let twin = mesh.portal(index).twin;
            (mesh.portals[index as usize].ends, mesh.portals[twin as usize].ends) = (a.ends, b.ends);
        }
        None => add_pair(mesh, [portal(a, b), portal(b, a)]),
    }
    if a_is_whole && b_is_whole {
        for (from, to) in [(a, b), (b, a)] {
            mesh.triangles[from.triangle as usize].neighbours[usize::from(from.edge)] = to.triangle;
        }
    }
}

/// With whether it is the whole edge.
fn snapped(mesh: &NavMesh, mut stretch: Stretch) -> (Stretch, bool) {
    let corners = mesh.triangle(stretch.triangle).edge(stretch.edge);
    for (end, corner) in stretch.ends.iter_mut().zip(corners) {
        if end.distance_squared(corner) < AT_CORNER * AT_CORNER {
            *end = corner;
        }
    }
    (stretch, stretch.ends == corners)
}

pub(super) fn add_pair(mesh: &mut NavMesh, [there, back]: [Portal; 2]) {
    let start = there.from;
    let is_loop = start == back.from;
    append(mesh, there);
    let second = append(mesh, back);
    let first = mesh.portals_of(start).end - 1 - u32::from(is_loop);
    (mesh.portals[first as usize].twin, mesh.portals[second as usize].twin) = (second, first);
}

fn append(mesh: &mut NavMesh, portal: Portal) -> u32 {
    let (triangle, old) = (portal.from, mesh.portals_of(portal.from));
    let list: Vec<Portal> = old.clone().map(|index| mesh.portal(index).clone()).chain([portal]).collect();
    vacate(mesh, old.clone());
    let new = mesh.free_portals.insert(&mut mesh.portals, list.into_iter());
    for index in new.clone() {
        match mesh.portal(index).twin {
            NONE => {}
            twin if old.contains(&twin) => mesh.portals[index as usize].twin = twin - old.start + new.start,
            twin => mesh.portals[twin as usize].twin = index,
        }
    }
    mesh.triangles[triangle as usize].portals = new.clone();
    mesh.journal.triangles.push(triangle);
    new.end - 1
}

pub(super) fn vacate(mesh: &mut NavMesh, run: std::ops::Range<u32>) {
    run.clone().for_each(|index| mesh.portals[index as usize] = Portal::vacant(index));
    mesh.journal.portals.extend(run.clone());
    mesh.free_portals.release(run);
}

/// Removes a portal and its twin.
pub(super) fn remove_pair(mesh: &mut NavMesh, index: u32) {
    let twin = mesh.portal(index).twin;
    // Taking one out moves only a later one.
    for index in [index.max(twin), index.min(twin)] {
        forget_neighbour(mesh, index);
        let triangle = mesh.portal(index).from;
        mesh.triangles[triangle as usize].portals.end -= 1;
        let last = mesh.portals_of(triangle).end;
        if last != index {
            let moved = mesh.portal(last).clone();
            mesh.portals[moved.twin as usize].twin = index;
            mesh.portals[index as usize] = moved;
        }
        vacate(mesh, last..last + 1);
        mesh.journal.portals.push(index);
        mesh.journal.triangles.push(triangle);
    }
}

pub(super) fn forget_neighbour(mesh: &mut NavMesh, portal: u32) {
    if let Portal { from, crossing: Crossing::Edge(edge), .. } = *mesh.portal(portal) {
        mesh.triangles[from as usize].neighbours[usize::from(edge)] = NONE;
    }
}

/// Removes those of a triangle's portals that are `unwanted`, with their twins.
pub(super) fn disconnect(mesh: &mut NavMesh, triangle: u32, unwanted: impl Fn(&NavMesh, &Portal) -> bool) {
    while let Some(index) = mesh.portals_of(triangle).rfind(|index| unwanted(mesh, mesh.portal(*index))) {
        remove_pair(mesh, index);
    }
}

/// Sorts portals by the triangle that they leave, and drops the vacant ones.
pub(super) fn group(triangles: &mut [Triangle], portals: &mut Vec<Portal>) {
    let is_used = |index: &u32| portals[*index as usize].twin != *index;
    let mut order: Vec<u32> = (0..portals.len() as u32).filter(is_used).collect();
    order.sort_by_key(|index| portals[*index as usize].from);
    let mut moved_to = vec![0; portals.len()];
    for (new, old) in (0..).zip(&order) {
        moved_to[*old as usize] = new;
    }
    let renumbered = |old: &u32| {
        let portal = &portals[*old as usize];
        Portal { twin: moved_to[portal.twin as usize], ..portal.clone() }
    };
    *portals = order.iter().map(renumbered).collect();
    triangles.iter_mut().for_each(|triangle| triangle.portals = 0..0);
    for (index, portal) in (0..).zip(portals) {
        let range = &mut triangles[portal.from as usize].portals;
        *range = if range.start == range.end { index } else { range.start }..index + 1;
    }
}
