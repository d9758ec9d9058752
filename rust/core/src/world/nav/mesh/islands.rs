//! Which parts of the mesh can be walked to from which.

use super::links;
use super::triangles::{NONE, NavMesh, NavPoint, Portal};
use crate::base::math::{Bounds, flat};
use crate::world::nav::obstacles::Access;
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// An island of fewer square metres than this may be the top of a crate, a car or a table.
const PERCH_AREA: f32 = 50.0;
/// How far from someone on a perch the floor is looked for, sideways and down. In metres.
const PERCH_REACH: f32 = 8.0;
/// A perch is at least this far above its floor, in metres.
const LEAST_PERCH_HEIGHT: f32 = 0.2;
/// A triangle costs an update about this many times what it costs a fresh start, and this few cost nothing.
const UPDATE_COST_RATIO: usize = 8;
const FEW_TRIANGLES: usize = 200;

/// An island is ground that can be walked there and back. One-way links join islands.
#[derive(Clone)]
pub struct Islands {
    pub layers: u32,
    pub(crate) access: Access,
    of_triangle: Vec<u32>,
    reachable: FxHashSet<(u32, u32)>,
    next_number: u32,
}

/// One of the floods that spread from the places of a change. Those that meet become one.
struct Flood {
    /// Itself, or the one that it has become.
    joined: usize,
    /// The triangles that it has reached and not yet spread from.
    waiting: u32,
}

impl Islands {
    pub fn new(mesh: &NavMesh, access: impl Into<Access>) -> Self {
        let access = access.into();
        let mut of_triangle = vec![NONE; mesh.triangles().len()];
        let mut open = Vec::new();
        for seed in 0..of_triangle.len() as u32 {
            if of_triangle[seed as usize] != NONE || !mesh.triangle(seed).admits(access) {
                continue;
            }
            of_triangle[seed as usize] = seed;
            open.push(seed);
            while let Some(triangle) = open.pop() {
                for next in both_ways(mesh, triangle, access) {
                    if of_triangle[next as usize] == NONE {
                        of_triangle[next as usize] = seed;
                        open.push(next);
                    }
                }
            }
        }
        let (next_number, reachable) = (of_triangle.len() as u32, FxHashSet::default());
        let mut islands = Self { layers: access.layers, access, of_triangle, reachable, next_number };
        islands.chain_drops(mesh);
        islands
    }

    /// Floods outward from all changed triangles at once, until at most one flood still spreads. Those that
    /// have ended are whole islands, and the last is whatever remains of the old ones.
    pub(crate) fn update(&mut self, mesh: &NavMesh, changed: &[u32]) {
        self.of_triangle.resize(mesh.triangles().len(), NONE);
        let mut old: Vec<u32> = changed
            .iter()
            .map(|triangle| std::mem::replace(&mut self.of_triangle[*triangle as usize], NONE))
            .collect();
        old.sort_unstable();
        old.dedup();
        old.retain(|island| *island != NONE);

        let mut open: VecDeque<u32> =
            changed.iter().copied().filter(|triangle| mesh.triangle(*triangle).admits(self.access)).collect();
        let mut reached: FxHashMap<u32, usize> = open.iter().copied().zip(0..).collect();
        let mut floods: Vec<Flood> = (0..open.len()).map(|joined| Flood { joined, waiting: 1 }).collect();
        let mut spreading = floods.len();
        while spreading > 1
            && let Some(triangle) = open.pop_front()
        {
            let own = root(&mut floods, reached[&triangle]);
            for next in both_ways(mesh, triangle, self.access) {
                match reached.get(&next).map(|flood| root(&mut floods, *flood)) {
                    None => {
                        reached.insert(next, own);
                        floods[own].waiting += 1;
                        open.push_back(next);
                    }
                    Some(other) if other != own => {
                        floods[other].joined = own;
                        floods[own].waiting += floods[other].waiting;
                        spreading -= 1;
                    }
                    Some(_) => {}
                }
            }
            floods[own].waiting -= 1;
            spreading -= usize::from(floods[own].waiting == 0);
        }

        let rest = old.first().copied().unwrap_or(self.next_number + floods.len() as u32);
        for (triangle, flood) in reached {
            let flood = root(&mut floods, flood);
            self.of_triangle[triangle as usize] =
                if floods[flood].waiting > 0 { rest } else { self.next_number + flood as u32 };
        }
        if old.len() > 1 {
            let merged = self
                .of_triangle
                .iter_mut()
                .filter(|island| **island != rest && old.binary_search(island).is_ok());
            merged.for_each(|island| *island = rest);
        }
        self.next_number += floods.len() as u32 + 1;
        self.chain_drops(mesh);
    }

    /// Whether an update for this many triangles is cheaper than starting again, and has numbers to give.
    pub(crate) fn is_worth_updating(&self, changed: usize) -> bool {
        changed <= self.of_triangle.len() / UPDATE_COST_RATIO + FEW_TRIANGLES && self.next_number < NONE / 2
    }

    fn chain_drops(&mut self, mesh: &NavMesh) {
        let links = mesh
            .links
            .values()
            .filter_map(|link| links::portal_of(mesh, link))
            .map(|index| mesh.portal(index));
        let open = links.filter(|link| mesh.is_passable(link, self.access));
        let drops = open.map(|link| (self.of(link.from), self.of(link.to))).filter(|(from, to)| from != to);
        self.reachable = chains_of(drops.collect());
    }

    /// In square metres, up to the area at which it is no perch.
    fn area_around(&self, mesh: &NavMesh, start: u32) -> f32 {
        let (mut area, mut open, mut seen) = (0.0, vec![start], FxHashSet::from_iter([start]));
        while let Some(triangle) = open.pop().filter(|_| area < PERCH_AREA && self.of(start) != NONE) {
            area += mesh.triangle(triangle).area();
            open.extend(both_ways(mesh, triangle, self.access).filter(|next| seen.insert(*next)));
        }
        area.min(PERCH_AREA)
    }

    /// [`NONE`] for a triangle on other layers, or under an obstacle.
    pub fn of(&self, triangle: u32) -> u32 {
        self.of_triangle[triangle as usize]
    }

    /// The floor below a spot that is on a perch: the nearest that is no perch, or else the largest.
    pub fn floor_below_perch(&self, mesh: &NavMesh, spot: NavPoint) -> Option<NavPoint> {
        let mut areas = FxHashMap::default();
        let mut area_of =
            |triangle| *areas.entry(self.of(triangle)).or_insert_with(|| self.area_around(mesh, triangle));
        let own =
            (spot.triangle != NONE).then(|| area_of(spot.triangle)).filter(|area| *area < PERCH_AREA)?;
        let around = Bounds::around([spot.at]).grown(Vec3::splat(PERCH_REACH));
        let mut best = (None, (own, 0.0));
        mesh.for_each_triangle_in(&around, |index| {
            let triangle = mesh.triangle(index);
            let at = triangle.surface_at(triangle.nearest(flat(spot.at)));
            let merit = (area_of(index), -at.distance(spot.at));
            if at.y < spot.at.y - LEAST_PERCH_HEIGHT && at.distance(spot.at) < PERCH_REACH && merit > best.1 {
                best = (Some(NavPoint { triangle: index, at }), merit);
            }
        });
        best.0
    }

    pub fn leads_to(&self, from_triangle: u32, to_triangle: u32) -> bool {
        let (from, to) = (self.of(from_triangle), self.of(to_triangle));
        from != NONE && (from == to || self.reachable.contains(&(from, to)))
    }
}

/// The triangles next to this one that can be walked to and back from.
fn both_ways(mesh: &NavMesh, triangle: u32, access: Access) -> impl Iterator<Item = u32> {
    let portals = mesh.portals_of(triangle).map(|index| mesh.portal(index));
    let is_open = move |portal: &&Portal| {
        mesh.is_passable(portal, access)
            && (!portal.is_link() || mesh.is_passable(mesh.portal(portal.twin), access))
    };
    portals.filter(is_open).map(|portal| portal.to)
}

fn root(floods: &mut [Flood], mut index: usize) -> usize {
    while floods[index].joined != index {
        floods[index].joined = floods[floods[index].joined].joined;
        index = floods[index].joined;
    }
    index
}

/// Every pair that some chain of one-way steps connects.
fn chains_of(mut steps: Vec<(u32, u32)>) -> FxHashSet<(u32, u32)> {
    steps.sort_unstable();
    steps.dedup();
    let mut pairs: FxHashSet<_> = steps.iter().copied().collect();
    let mut open = steps.clone();
    while let Some((origin, reached)) = open.pop() {
        let onward = &steps[steps.partition_point(|step| step.0 < reached)..];
        for (_, next) in onward.iter().take_while(|step| step.0 == reached) {
            if pairs.insert((origin, *next)) {
                open.push((origin, *next));
            }
        }
    }
    pairs
}
