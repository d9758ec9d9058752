//! The places at which the floor ends, and the floors that lie beyond them.

use super::triangles::{NONE, NavMesh, NavPoint};
use crate::base::math::{Bounds, flat, nearest_on_segment};
use crate::world::nav::obstacles::Access;
use glam::{Vec2, Vec3};

// All in metres.
/// They lie this far apart, on edges of at least this length.
const SPACING: f32 = 1.5;
const SHORTEST_EDGE: f32 = 0.2;
/// The floor goes on if this much further can be walked.
const SEAM_STEP: f32 = 0.3;
/// Floor that can be walked to without going further off than this takes no jump.
const SHORT_WALK: f32 = 3.0;
/// Floors that differ less in height count as one, and a landing is at most this far above its brink.
const SAME_HEIGHT: f32 = 0.5;
/// A jump leaves its edge within about 50 degrees of straight out.
const OUTWARD_COSINE: f32 = 0.64;

pub(crate) struct Brink {
    pub spot: NavPoint,
    outward: Vec2,
    pub region: u32,
    /// How far its bake keeps from edges.
    pub clearance: f32,
}

impl Brink {
    pub const MOST_LANDINGS: usize = 3;
}

impl NavMesh {
    /// Of the regions' own triangles, whose numbers no obstacle changes.
    pub(crate) fn rim_triangles_in(&self, area: &Bounds) -> Vec<u32> {
        let mut found = Vec::new();
        self.for_each_whole_in(
            area,
            |_| true,
            |whole| found.extend((self.triangle(whole).rim != [false; 3]).then_some(whole)),
        );
        found
    }

    pub(crate) fn bounds_of_region(&self, slot: u32) -> Option<Bounds> {
        Some(self.regions.get(slot as usize)?.as_ref()?.tree.bounds())
    }

    /// How many there are on each edge. The triangle may have gone.
    fn brink_counts(&self, whole: u32) -> [u32; 3] {
        let is_there =
            self.triangles.get(whole as usize).is_some_and(|it| it.region != NONE) && !self.is_piece(whole);
        [0, 1, 2].map(|edge| {
            let ends = (is_there && self.triangle(whole).rim[usize::from(edge)])
                .then(|| self.triangle(whole).edge(edge));
            let length = ends.map_or(0.0, |[start, end]| flat(end - start).length());
            if length < SHORTEST_EDGE {
                0
            } else {
                ((length / SPACING).round() as u32).clamp(1, u16::MAX.into())
            }
        })
    }

    pub(crate) fn brink_count(&self, whole: u32) -> u32 {
        self.brink_counts(whole).iter().sum()
    }

    /// `None` where another region takes over.
    pub(crate) fn brink(&self, whole: u32, mut place: u32) -> Option<Brink> {
        let (edge, count) = (0..3)
            .zip(self.brink_counts(whole))
            .find(|(_, count)| place.checked_sub(*count).map(|rest| place = rest).is_none())?;
        let ([start, end], region) = (self.triangle(whole).edge(edge), self.triangle(whole).region);
        let outward = -flat(end - start).perp().normalize();
        let spot = self.nearest_within(start.lerp(end, (place as f32 + 0.5) / count as f32), SEAM_STEP)?;
        self.trace(spot, flat(spot.at) + outward * SEAM_STEP, Access::from(u32::MAX).without_obstacles())
            .wall?;
        Some(Brink { spot, outward, region, clearance: self.region(region).clearance })
    }

    /// On each floor within `reach` that is no higher, the point nearest to `ahead` metres straight out. Higher ones
    /// find this one from their own edges. With the number of triangles that it looked at.
    pub(crate) fn landings(
        &self,
        brink: &Brink,
        ahead: f32,
        reach: Vec3,
        accept_region: impl Fn(u32) -> bool,
    ) -> ([Option<Vec3>; Brink::MOST_LANDINGS], u32) {
        let (from, aim) = (brink.spot.at, flat(brink.spot.at) + brink.outward * ahead);
        let area = Bounds { min: from - reach, max: from + reach.with_y(SAME_HEIGHT) };
        let (mut found, mut looked_at) = (Vec::new(), 0);
        self.for_each_triangle_in(&area, |index| {
            looked_at += 1;
            let at = self.spot_inside(index, aim).at;
            let (direction, length) = flat(at - from).normalize_and_length();
            if (SEAM_STEP..=reach.x).contains(&length)
                && direction.dot(brink.outward) >= OUTWARD_COSINE
                && area.nearest(at) == at
                && accept_region(self.triangle(index).region)
            {
                found.push((index, at));
            }
        });
        let mut landings = [None; Brink::MOST_LANDINGS];
        if !found.is_empty() {
            let near = self.short_walks_from(brink.spot);
            found.retain(|(index, _)| !near.contains(index));
            found.sort_by(|a, b| {
                flat(a.1).distance(aim).total_cmp(&flat(b.1).distance(aim)).then(b.1.y.total_cmp(&a.1.y))
            });
            for landing in &mut landings {
                *landing = found.first().map(|first| first.1);
                found.retain(|(_, at)| landing.is_some_and(|taken| (at.y - taken.y).abs() > SAME_HEIGHT));
            }
        }
        (landings, looked_at)
    }

    fn short_walks_from(&self, spot: NavPoint) -> Vec<u32> {
        let (mut reached, mut next) = (vec![spot.triangle], 0);
        while let Some(&triangle) = reached.get(next) {
            next += 1;
            for portal in
                self.portals_of(triangle).map(|index| self.portal(index)).filter(|portal| !portal.is_link())
            {
                let [right, left] = portal.flat_ends();
                if nearest_on_segment(right, left, flat(spot.at)).distance(flat(spot.at)) < SHORT_WALK
                    && !reached.contains(&portal.to)
                {
                    reached.push(portal.to);
                }
            }
        }
        reached
    }
}
