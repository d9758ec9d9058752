//! Which parts of the mesh can be walked to from which.

use super::triangles::{NONE, NavMesh, NavPoint};
use crate::math::{Bounds, flat};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

/// An island of fewer square metres than this may be the top of a crate, a car or a table.
const PERCH_AREA: f32 = 50.0;
/// How far from someone on a perch the floor is looked for, sideways and down. In metres.
const PERCH_REACH: f32 = 8.0;
/// A perch is at least this far above its floor, in metres.
const LEAST_PERCH_HEIGHT: f32 = 0.2;

/// An island is ground that can be walked there and back. One-way links join islands.
pub struct Islands {
    pub layers: u32,
    of_triangle: Vec<u32>,
    reachable: FxHashSet<(u32, u32)>,
    areas: FxHashMap<u32, f32>,
}

impl Islands {
    pub fn new(mesh: &NavMesh, layers: u32) -> Self {
        let mut of_triangle = vec![NONE; mesh.triangles().len()];
        let mut drops = Vec::new();
        let mut open = Vec::new();
        for seed in 0..of_triangle.len() as u32 {
            if of_triangle[seed as usize] != NONE || mesh.triangle(seed).layers & layers == 0 {
                continue;
            }
            of_triangle[seed as usize] = seed;
            open.push(seed);
            while let Some(triangle) = open.pop() {
                let portals = mesh.portals_of(triangle).map(|index| mesh.portal(index));
                for portal in portals.filter(|portal| mesh.is_passable(portal, layers)) {
                    if portal.is_link() && !mesh.is_passable(mesh.portal(portal.twin), layers) {
                        drops.push((portal.from, portal.to));
                    } else if of_triangle[portal.to as usize] == NONE {
                        of_triangle[portal.to as usize] = seed;
                        open.push(portal.to);
                    }
                }
            }
        }
        for (from, to) in &mut drops {
            (*from, *to) = (of_triangle[*from as usize], of_triangle[*to as usize]);
        }
        let mut areas = FxHashMap::default();
        for (triangle, island) in mesh.triangles().iter().zip(&of_triangle).filter(|pair| *pair.1 != NONE) {
            *areas.entry(*island).or_default() += triangle.area();
        }
        Self { layers, of_triangle, reachable: chains_of(drops), areas }
    }

    /// [`NONE`] for a triangle on other layers.
    pub fn of(&self, triangle: u32) -> u32 {
        self.of_triangle[triangle as usize]
    }

    /// The floor below a spot that is on a perch: the nearest that is no perch, or else the largest.
    pub fn floor_below_perch(&self, mesh: &NavMesh, spot: NavPoint) -> Option<NavPoint> {
        let area_of = |triangle| self.areas.get(&self.of(triangle)).copied().unwrap_or(0.0);
        let own =
            (spot.triangle != NONE).then(|| area_of(spot.triangle)).filter(|area| *area < PERCH_AREA)?;
        let around = Bounds::around([spot.at]).grown(Vec3::splat(PERCH_REACH));
        let mut best = (None, (own, 0.0));
        mesh.for_each_triangle_in(&around, |index| {
            let triangle = mesh.triangle(index);
            let at = triangle.surface_at(triangle.nearest(flat(spot.at)));
            let merit = (area_of(index).min(PERCH_AREA), -at.distance(spot.at));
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
