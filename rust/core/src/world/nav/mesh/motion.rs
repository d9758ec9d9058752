//! Where ground that has moved has taken the things on it.

use super::parts::Move;
use super::triangles::{NONE, NavMesh};
use crate::base::math::Bounds;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

/// A point goes with ground that is up to this many metres away, or this many if all of it has moved.
const REACH: f32 = 3.0;
const WORLD_REACH: f32 = 100.0;

/// Only a shifted origin moves the ground this many metres in a tick.
const ORIGIN_SHIFT: f32 = 2.0;

/// What one edit has moved.
pub struct GroundMotion {
    /// No point outside it is carried.
    pub(super) area: Bounds,
    pub(super) moves: Vec<Move>,
    /// By the region's place in the mesh.
    pub(super) move_of: FxHashMap<u32, usize>,
}

impl Default for GroundMotion {
    fn default() -> Self {
        Self { area: Bounds::EMPTY, moves: Vec::new(), move_of: FxHashMap::default() }
    }
}

impl GroundMotion {
    fn is_everything(&self, mesh: &NavMesh) -> bool {
        self.moves.len() == 1 && self.move_of.len() == mesh.region_slots.len()
    }

    /// Once all moves are known.
    pub(super) fn measure(&mut self, mesh: &NavMesh) {
        let reach = if self.is_everything(mesh) { WORLD_REACH } else { REACH };
        self.area = self
            .moves
            .iter()
            .fold(Bounds::EMPTY, |all, by| all.union(by.bounds_before))
            .grown(Vec3::splat(reach));
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.moves.is_empty()
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = u32> {
        self.move_of.keys().copied()
    }

    fn move_under(&self, mesh: &NavMesh, triangle: u32) -> Option<&Move> {
        let region = mesh.triangles.get(triangle as usize)?.region;
        Some(&self.moves[*self.move_of.get(&region)?])
    }

    /// Where a point that was on this triangle is now. `None` if it has not moved.
    pub fn carry_on(&self, mesh: &NavMesh, triangle: u32) -> Option<impl Fn(Vec3) -> Vec3 + use<>> {
        let by = self.move_under(mesh, triangle)?.clone();
        Some(move |point| by.carry(point))
    }

    /// Where a point is now, by the floor that it was most likely on.
    #[inline]
    pub fn carry(&self, mesh: &NavMesh, point: Vec3) -> Vec3 {
        if self.may_carry(point) { self.carry_near(mesh, point) } else { point }
    }

    /// For a point in the air, which goes only with a shifted origin.
    pub(crate) fn shift(&self, mesh: &NavMesh, point: Vec3) -> Vec3 {
        Some(self.carry(mesh, point))
            .filter(|carried| carried.distance(point) > ORIGIN_SHIFT)
            .unwrap_or(point)
    }

    /// False if this point stays where it is.
    #[inline]
    pub(crate) fn may_carry(&self, point: Vec3) -> bool {
        self.area.nearest(point) == point
    }

    fn carry_near(&self, mesh: &NavMesh, point: Vec3) -> Vec3 {
        if self.is_everything(mesh) {
            return self.moves[0].carry(point);
        }
        let mut best = (point, f32::MAX);
        for (index, by) in self.moves.iter().enumerate() {
            if by.bounds_before.nearest(point).distance_squared(point) < REACH * REACH {
                let carried = by.carry(point);
                let went_along = |region| self.move_of.get(&region) == Some(&index);
                if let Some((_, mismatch)) = mesh.likeliest_floor(carried, best.1, went_along, |_| true) {
                    best = (carried, mismatch);
                }
            }
        }
        let stayed = |region| !self.move_of.contains_key(&region);
        let is_on_still_ground = || mesh.likeliest_floor(point, best.1, stayed, |_| true).is_some();
        if best.0 == point || is_on_still_ground() { point } else { best.0 }
    }
}

impl NavMesh {
    /// From where the ground under a triangle was in an earlier copy of this mesh, to where it is.
    pub(crate) fn motion_since(&self, earlier: &Self, triangle: u32) -> Option<Affine3A> {
        let slot = self
            .triangles
            .get(triangle as usize)
            .map(|triangle| triangle.region)
            .filter(|slot| *slot != NONE)?;
        let now = self.region(slot);
        let then = earlier.region(*earlier.region_slots.get(&now.id)?);
        (now.transform != then.transform).then(|| now.transform * then.transform.inverse())
    }

    /// Changes whenever ground within these bounds moves.
    pub(crate) fn times_moved_in(&self, area: &Bounds) -> u32 {
        let mut times = 0_u32;
        self.tree
            .for_each_overlapping(area, |slot| times = times.wrapping_add(self.region(slot).times_moved));
        times
    }
}
