//! Finds the floor that belongs to a point in space.

use super::triangles::{NavMesh, NavPoint};
use crate::base::math::{Bounds, flat};
use crate::world::nav::obstacles::Access;
use glam::{Vec2, Vec3};

/// A default bake floats this far above the real floor, in metres.
const BAKE_LIFT: f32 = 0.5;
/// Feet that are this much further under a navmesh still stand on it, in metres.
const STANDING_SLACK: f32 = 0.05;
/// The floor is looked for this far below someone in the air, in metres.
const HIGHEST_JUMP: f32 = 20.0;
/// The metres sideways that a metre counts as, to a floor above the feet and to one below.
const ABOVE_WEIGHT: f32 = 2.0;
const BELOW_WEIGHT: f32 = 0.5;
/// A point is kept this many metres inside its triangle, and more by this share of its coordinates.
const SKIN: f32 = 1e-3;
const SKIN_SHARE: f32 = 1e-6;
/// In a sharp corner it is moved this many times as far.
const CORNER_SKINS: f32 = 10.0;
/// Ground of up to this many triangles is walked through, rather than looked up.
const POCKET_TRIANGLES: usize = 96;

/// How unlikely it is that feet stand on a floor at this offset from them. Someone in mid-jump
/// belongs to the floor below, and someone under a bridge does not belong to the bridge.
#[inline]
pub(crate) fn mismatch(offset: Vec3) -> f32 {
    let vertical =
        if offset.y > 0.0 { (offset.y - BAKE_LIFT).max(0.0) * ABOVE_WEIGHT } else { offset.y * BELOW_WEIGHT };
    flat(offset).length_squared() + vertical * vertical
}

impl NavMesh {
    pub fn locate(&self, feet: Vec3, access: impl Into<Access>) -> Option<NavPoint> {
        let access = access.into();
        let on_layers = |region| self.region(region).layers & access.layers != 0;
        let (triangle, _) =
            self.likeliest_floor(feet, f32::MAX, on_layers, |index| self.triangle(index).admits(access))?;
        Some(self.spot_inside(triangle, flat(feet)))
    }

    pub fn locate_among(&self, feet: Vec3, accept: impl Fn(u32) -> bool) -> Option<NavPoint> {
        let (triangle, _) = self.likeliest_floor(feet, f32::MAX, |_| true, accept)?;
        Some(self.spot_inside(triangle, flat(feet)))
    }

    /// As [`Self::locate_among`], where only ground that `start` leads to is accepted. For someone who is shut in far
    /// from the point, that would look at the whole mesh between them.
    pub(crate) fn locate_from(
        &self,
        start: u32,
        feet: Vec3,
        access: Access,
        accept: impl Fn(u32) -> bool,
    ) -> Option<NavPoint> {
        let (mut reached, mut next) = (vec![start], 0);
        while let Some(&triangle) = reached.get(next) {
            if reached.len() > POCKET_TRIANGLES {
                return self.locate_among(feet, accept);
            }
            for portal in self.portals_of(triangle).map(|index| self.portal(index)) {
                if self.is_passable(portal, access) && !reached.contains(&portal.to) {
                    reached.push(portal.to);
                }
            }
            next += 1;
        }
        let usable = reached.into_iter().filter(|index| accept(*index) && !self.triangle(*index).is_sliver());
        let spots = usable.map(|index| self.spot_inside(index, flat(feet)));
        spots.min_by(|a, b| mismatch(a.at - feet).total_cmp(&mismatch(b.at - feet)))
    }

    /// As [`Self::locate`], for someone who may be in mid-jump beside or under a higher floor.
    /// `is_airborne` is asked only if that makes a difference.
    pub(crate) fn locate_jumper(
        &self,
        feet: Vec3,
        access: Access,
        is_airborne: impl FnOnce() -> bool,
    ) -> Option<NavPoint> {
        let spot = self.locate(feet, access)?;
        let offset = spot.at - feet;
        if flat(offset).length_squared() < 1e-4 && offset.y <= BAKE_LIFT + STANDING_SLACK {
            return Some(spot);
        }
        let mut below: Option<NavPoint> = None;
        self.for_each_triangle_in(&Bounds::around([feet, feet - Vec3::Y * HIGHEST_JUMP]), |index| {
            let triangle = self.triangle(index);
            let at = triangle.surface_at(flat(feet));
            let is_lower_floor = at.y < feet.y.min(spot.at.y - BAKE_LIFT) && triangle.contains(flat(feet));
            if is_lower_floor && triangle.admits(access) && below.is_none_or(|known| known.at.y < at.y) {
                below = Some(self.spot_inside(index, flat(feet)));
            }
        });
        Some(below.filter(|_| is_airborne()).unwrap_or(spot))
    }

    /// With its mismatch, which is at most `limit`.
    pub(super) fn likeliest_floor(
        &self,
        feet: Vec3,
        limit: f32,
        accept_region: impl Fn(u32) -> bool,
        accept: impl Fn(u32) -> bool,
    ) -> Option<(u32, f32)> {
        let score = |index| {
            accept(index).then(|| {
                let triangle = self.triangle(index);
                mismatch(triangle.surface_at(triangle.nearest(flat(feet))) - feet)
            })
        };
        self.best_triangle(limit, |bounds| mismatch(bounds.nearest(feet) - feet), accept_region, score)
    }

    /// By plain distance, as the navigation server joins a link.
    pub(super) fn nearest_within(&self, point: Vec3, radius: f32) -> Option<NavPoint> {
        let score = |index| {
            let triangle = self.triangle(index);
            // On a slope the nearest point lies along the normal, not straight below.
            let above = point.y - triangle.heights[0] - triangle.slope.dot(flat(point) - triangle.corners[0]);
            let foot = flat(point) + triangle.slope * above / (1.0 + triangle.slope.length_squared());
            Some(triangle.surface_at(triangle.nearest(foot)).distance_squared(point))
        };
        let lowest_in = |bounds: &Bounds| bounds.nearest(point).distance_squared(point);
        let (triangle, _) = self.best_triangle(radius * radius, lowest_in, |_| true, score)?;
        Some(self.spot_inside(triangle, flat(point)))
    }

    fn best_triangle(
        &self,
        limit: f32,
        lowest_in: impl Fn(&Bounds) -> f32,
        accept_region: impl Fn(u32) -> bool,
        score: impl Fn(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let mut best = (None, limit);
        self.tree.best(limit, &lowest_in, |slot| {
            let region = accept_region(slot).then(|| self.region(slot))?;
            let found = region.tree.best(best.1, &lowest_in, |index| {
                for piece in self.pieces_of(region.triangles.start + index) {
                    let found = (!self.triangle(piece).is_sliver()).then(|| score(piece)).flatten();
                    if let Some(found) = found.filter(|found| *found <= best.1) {
                        best = (Some(piece), found);
                    }
                }
                best.0.map(|_| best.1)
            });
            found.map(|found| found.1)
        });
        Some((best.0?, best.1))
    }

    /// The nearest point of a triangle, kept off its edges so that rounding cannot lose it.
    pub fn spot_inside(&self, index: u32, point: Vec2) -> NavPoint {
        let triangle = self.triangle(index);
        let skin = SKIN + point.abs().max_element() * SKIN_SHARE;
        let mut at = triangle.nearest(point);
        for edge in 0..3 {
            let start = triangle.corners[edge];
            let inward = (triangle.corners[(edge + 1) % 3] - start).perp().normalize_or_zero();
            at += inward * (skin - inward.dot(at - start)).max(0.0);
        }
        if !triangle.contains(at) {
            // In a sharp corner, stepping off one edge steps over the other.
            at = triangle.nearest(point).move_towards(triangle.centre(), skin * CORNER_SKINS);
        }
        NavPoint { triangle: index, at: triangle.surface_at(at) }
    }
}

impl NavMesh {
    /// Gives a point out of a save its triangle again. False if it is no longer on the mesh.
    pub(crate) fn relocate(&self, point: &mut NavPoint, access: Access) -> bool {
        const SAME_PLACE: f32 = 0.02;
        let found = self.locate(point.at, access).filter(|found| found.at.distance(point.at) < SAME_PLACE);
        found.map(|found| point.triangle = found.triangle).is_some()
    }
}
