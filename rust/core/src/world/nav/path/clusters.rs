//! A coarse map of a large navmesh, on which a long way is found cheaply. Only its start is then searched in detail.
//!
//! A cluster is ground of one cost that hangs together within one square. Each is worked out when a search first
//! comes to it, and again after an edit has touched it.

use crate::base::math::{Cheapest, flat};
use crate::world::nav::mesh::{Crossing, NONE, NavMesh, NavPoint, Portal, cost_bound};
use crate::world::nav::obstacles::Access;
use glam::{IVec2, Vec2};
use std::collections::BinaryHeap;

/// A mesh with fewer triangles is searched whole.
const LEAST_TRIANGLES: usize = 8192;
/// The side of a square, in metres.
const SQUARE: f32 = 16.0;
/// A leg is at least this many metres long, and the last one up to twice that.
const LEG: f32 = 28.0;
/// So many steps here cost as much as settling one portal.
const STEPS_PER_PORTAL: u32 = 4;

#[derive(Default)]
struct Cluster {
    triangles: Vec<u32>,
    /// The triangle nearest to its middle.
    hub: u32,
    /// Each is a neighbour, its hub, and the cost from hub to hub.
    exits: Option<Vec<(u32, u32, f32)>>,
    /// In the search of this number: its cost, and the cluster before it.
    reached: (u32, f32, u32),
}

pub(crate) struct Clusters {
    pub access: Access,
    of_triangle: Vec<u32>,
    all: Vec<Cluster>,
    free: Vec<u32>,
    open: BinaryHeap<Cheapest>,
    search: u32,
    steps: u32,
}

pub(crate) fn is_large(mesh: &NavMesh) -> bool {
    mesh.triangles().len() >= LEAST_TRIANGLES
}

fn square_of(mesh: &NavMesh, triangle: u32) -> IVec2 {
    (mesh.triangle(triangle).centre() / SQUARE).floor().as_ivec2()
}

fn ways_out(mesh: &NavMesh, triangle: u32, access: Access) -> impl Iterator<Item = &Portal> {
    mesh.portals_of(triangle)
        .map(|index| mesh.portal(index))
        .filter(move |portal| mesh.is_passable(portal, access))
}

impl Clusters {
    pub fn new(access: Access) -> Self {
        Self {
            access,
            of_triangle: Vec::new(),
            all: Vec::new(),
            free: Vec::new(),
            open: BinaryHeap::new(),
            search: 0,
            steps: 0,
        }
    }

    /// Forgets those that hold one of these triangles, or border on one.
    pub fn forget(&mut self, mesh: &NavMesh, changed: &[u32]) {
        let beside =
            |triangle: &u32| mesh.portals_of(*triangle).map(|index| mesh.portal(index).to).chain([*triangle]);
        for triangle in changed.iter().flat_map(beside) {
            let Some(index) = self.of_triangle.get(triangle as usize).copied().filter(|it| *it != NONE)
            else {
                continue;
            };
            let gone = std::mem::take(&mut self.all[index as usize]);
            gone.triangles.iter().for_each(|own| self.of_triangle[*own as usize] = NONE);
            self.free.push(index);
        }
    }

    /// The work since the last call, in portals.
    pub fn take_work(&mut self) -> u32 {
        std::mem::take(&mut self.steps) / STEPS_PER_PORTAL
    }

    /// Where the first leg of a long way ends, and what the rest costs. `None` if the goal is near, or cannot be reached.
    pub fn first_leg(&mut self, mesh: &NavMesh, from: NavPoint, goal: NavPoint) -> Option<(NavPoint, f32)> {
        self.of_triangle.resize(mesh.triangles().len(), NONE);
        let [start, end] = [from, goal].map(|spot| self.cluster_of(mesh, spot.triangle));
        let (rate, most) =
            cost_bound(mesh, goal.at).unwrap_or((mesh.triangle(goal.triangle).travel_cost, f32::MAX));
        self.search += 1;
        self.all[start as usize].reached = (self.search, 0.0, NONE);
        self.open.clear();
        self.open.push(Cheapest::new(0.0, start));
        loop {
            let index = self.open.pop()?.index();
            if index == end {
                break;
            }
            let (exits, cost) = (self.take_exits(mesh, index), self.all[index as usize].reached.1);
            for &(next, hub, step) in &exits {
                let reached = &mut self.all[next as usize].reached;
                if reached.0 != self.search || cost + step < reached.1 {
                    *reached = (self.search, cost + step, index);
                    let rest = mesh.triangle(hub).centre().distance(flat(goal.at)).min(most) * rate;
                    self.open.push(Cheapest::new(cost + step + rest, next));
                }
            }
            self.all[index as usize].exits = Some(exits);
            self.steps += 1;
        }
        let back =
            std::iter::successors(self.all.get(end as usize), |it| self.all.get(it.reached.2 as usize));
        let (leg, whole) = (LEG * mesh.triangle(from.triangle).travel_cost, self.all[end as usize].reached.1);
        let last = back.take_while(|it| it.reached.1 >= leg && it.reached.2 != start).last()?;
        let (hub, rest) = (mesh.triangle(last.hub), whole - last.reached.1);
        (rest > leg).then(|| (NavPoint { triangle: last.hub, at: hub.surface_at(hub.centre()) }, rest))
    }

    fn cluster_of(&mut self, mesh: &NavMesh, seed: u32) -> u32 {
        if self.of_triangle[seed as usize] != NONE {
            return self.of_triangle[seed as usize];
        }
        let index = self.free.pop().unwrap_or(self.all.len() as u32);
        let (mut triangles, mut next) = (vec![seed], 0);
        let kind = |triangle: u32| (square_of(mesh, triangle), mesh.triangle(triangle).travel_cost);
        self.of_triangle[seed as usize] = index;
        while let Some(&triangle) = triangles.get(next) {
            for portal in ways_out(mesh, triangle, self.access).filter(|it| !it.is_link() && it.toll == 0.0) {
                let leads_back = || {
                    mesh.is_passable(mesh.portal(portal.twin), self.access)
                        && mesh.portal(portal.twin).toll == 0.0
                };
                if self.of_triangle[portal.to as usize] == NONE
                    && kind(portal.to) == kind(seed)
                    && leads_back()
                {
                    self.of_triangle[portal.to as usize] = index;
                    triangles.push(portal.to);
                }
            }
            next += 1;
        }
        triangles.sort_unstable();
        let centre = |triangle: &u32| mesh.triangle(*triangle).centre();
        let middle = triangles.iter().map(centre).sum::<Vec2>() / triangles.len() as f32;
        let oddness =
            |it: &&u32| centre(it).distance(middle) + SQUARE * f32::from(mesh.triangle(**it).is_sliver());
        let hub = *triangles.iter().min_by(|a, b| oddness(a).total_cmp(&oddness(b))).unwrap_or(&seed);
        self.steps += triangles.len() as u32;
        self.all.resize_with(self.all.len().max(index as usize + 1), Cluster::default);
        self.all[index as usize] = Cluster { triangles, hub, ..Cluster::default() };
        index
    }

    fn take_exits(&mut self, mesh: &NavMesh, index: u32) -> Vec<(u32, u32, f32)> {
        let known = self.all[index as usize].exits.take();
        let is_current = |&(next, hub, _): &(u32, u32, f32)| {
            self.of_triangle[hub as usize] == next && self.all[next as usize].hub == hub
        };
        if let Some(exits) = known.filter(|exits| exits.iter().all(is_current)) {
            return exits;
        }
        let (mut exits, own) = (Vec::<(u32, u32, f32)>::new(), &self.all[index as usize]);
        let walk =
            |hub: u32, to: Vec2| mesh.triangle(hub).centre().distance(to) * mesh.triangle(hub).travel_cost;
        let (own_hub, triangles, access) = (own.hub, own.triangles.clone(), self.access);
        self.steps += triangles.len() as u32;
        for portal in triangles.iter().flat_map(|triangle| ways_out(mesh, *triangle, access)) {
            let (next, [first, second]) = (self.cluster_of(mesh, portal.to), portal.flat_ends());
            let hub = self.all[next as usize].hub;
            let cost = portal.toll
                + match portal.crossing {
                    Crossing::Edge(_) => {
                        walk(own_hub, first.midpoint(second)) + walk(hub, first.midpoint(second))
                    }
                    Crossing::Link { cost, .. } => walk(own_hub, first) + cost + walk(hub, second),
                };
            match exits.iter_mut().find(|exit| exit.0 == next) {
                Some(exit) => exit.2 = exit.2.min(cost),
                None => exits.extend((next != index).then_some((next, hub, cost))),
            }
        }
        exits
    }
}
