//! Finds cover along the edges of the navmesh, and places from which a hidden target can be seen.

use super::query::PositionQuery;
use crate::base::body::Shape;
use crate::base::math::{Bounds, at_height, flat, flat_distance, nearest_on_segment};
use crate::world::nav::mesh::{NONE, NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use crate::world::nav::path::{Path, PathEnd};
use crate::world::nav::{NavWorld, PathRequest, Planned};
use crate::world::rays::Rays;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// The share of its height that a crouching body has.
pub const CROUCH_SHARE: f32 = 0.55;
/// Candidates lie this far apart along an edge, and this far from its ends. In metres.
const SPACING: f32 = 1.2;
const END_GAP: f32 = 0.85;
/// An edge has to face the threat within about 70 degrees.
const FACING_COSINE: f32 = 0.35;
/// So many candidates get rays, and the ways to so many good ones are compared.
const MOST_TRIED: usize = 12;
const FINALISTS: usize = 3;
/// After a failure the next so many are tried, for this many rounds.
pub(crate) const COVER_ROUNDS: usize = 3;
/// The steps aside that are tried for a view round high cover, in metres.
const PEEK_STEPS: [f32; 4] = [1.0, -1.0, 1.8, -1.8];
/// Scores are in metres of walking. A marker is worth this many, and each metre in view costs this many more.
const MARKER_SCORE: f32 = 4.0;
const EXPOSURE_COST: f32 = 1.5;
/// What a metre off the best range costs.
const RANGE_COST: f32 = 0.2;
/// High cover costs this much, and this much for each metre that it steps out: it shoots less from there, and shows
/// its whole body.
const STEPPING_OUT_COSTS: (f32, f32) = (4.0, 3.0);
const EXPOSURE_SAMPLES: u32 = 5;
/// The way to cover keeps this many metres from the threat.
const LEAST_BERTH: f32 = 2.0;
/// A vantage is looked for in so many directions round the threat, at these shares of the best range.
const BEARINGS: u32 = 12;
const VANTAGE_SHARES: [f32; 2] = [1.0, 0.5];

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CoverSpot {
    /// Where it hides, and where it shoots from. Behind low cover they are one.
    pub at: Vec3,
    pub peek: Vec3,
    pub crouches: bool,
    /// False for a place in the open, which only has a view.
    pub hides: bool,
}

impl CoverSpot {
    fn stepping_cost(&self) -> f32 {
        f32::from(self.at != self.peek) * STEPPING_OUT_COSTS.0
            + self.at.distance(self.peek) * STEPPING_OUT_COSTS.1
    }
}

pub(crate) struct CoverSearch<'a> {
    pub mesh: &'a NavMesh,
    pub from: NavPoint,
    pub access: Access,
    /// As it stands upright.
    pub shape: Shape,
    /// How far the navmesh floats above the ground.
    pub lift: f32,
    /// The eyes of the threat, and the point of it to shoot at.
    pub threat: Vec3,
    pub aim: Vec3,
    /// The least, the best and the most distance from the threat.
    pub ranges: [f32; 3],
    pub mask: u32,
    /// How many searches in a row have found nothing.
    pub failures: usize,
    pub is_allowed: &'a dyn Fn(Vec3) -> bool,
}

impl CoverSearch<'_> {
    fn above(&self, at: Vec3, share: f32) -> Vec3 {
        at + Vec3::Y * (self.shape.height * share - self.lift)
    }

    fn is_in_range(&self, at: Vec3) -> bool {
        (self.ranges[0]..=self.ranges[2]).contains(&self.above(at, 0.85).distance(self.aim))
    }

    fn across(&self, at: Vec3) -> Vec2 {
        flat(self.threat - at).normalize_or_zero().perp()
    }

    pub fn has_line(&self, at: Vec3, rays: &mut dyn Rays) -> bool {
        rays.is_clear(self.above(at, 0.85), self.aim, self.mask)
    }

    fn hides(&self, at: Vec3, crouches: bool, rays: &mut dyn Rays) -> bool {
        let head = self.above(at, if crouches { CROUCH_SHARE } else { 1.0 });
        let shoulder = at_height(self.across(at) * self.shape.radius * 0.8, 0.0);
        [head + shoulder, head - shoulder]
            .into_iter()
            .all(|part| !rays.is_clear(self.threat, part, self.mask))
    }

    /// Whether the threat has neither got round it nor destroyed it, and is still in range.
    pub fn holds(&self, spot: &CoverSpot, rays: &mut dyn Rays) -> bool {
        self.is_in_range(spot.peek) && (!spot.hides || self.hides(spot.at, spot.crouches, rays))
    }

    /// The best within `radius` of `centre`. Each candidate that got rays is added to `scores`.
    pub fn find(
        &self,
        (centre, radius): (Vec3, f32),
        markers: &[Vec3],
        nav: &mut NavWorld,
        rays: &mut dyn Rays,
        scores: &mut Vec<(Vec3, f32)>,
    ) -> Option<CoverSpot> {
        let marked = markers.iter().filter(|at| at.distance(centre) <= radius);
        let mut candidates: Vec<_> =
            marked.filter_map(|at| Some((self.mesh.locate(*at, self.access)?, MARKER_SCORE))).collect();
        self.along_edges(centre, radius, |spot| candidates.push((spot, 0.0)));
        for (spot, score) in &mut candidates {
            *score -=
                spot.at.distance(centre) + (spot.at.distance(self.aim) - self.ranges[1]).abs() * RANGE_COST;
        }
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        let usable =
            candidates.iter().filter(|(spot, _)| self.is_in_range(spot.at) && (self.is_allowed)(spot.at));
        let finalists = usable.skip(self.failures % COVER_ROUNDS * MOST_TRIED).take(MOST_TRIED).filter_map(
            |(spot, score)| {
                let found = self.examine(*spot, rays).and_then(|it| {
                    Some((it, score - it.stepping_cost() - self.detour_cost(it.at, nav, rays)?))
                });
                scores.push((spot.at, found.map_or(f32::NEG_INFINITY, |found| found.1)));
                found
            },
        );
        Some(PositionQuery::over(finalists.take(FINALISTS)).score(|found| found.1).best()?.0)
    }

    fn along_edges(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(NavPoint)) {
        let area = Bounds::around([centre]).grown(Vec3::new(radius, radius * 0.5, radius));
        self.mesh.for_each_triangle_in(&area, |index| {
            let triangle = self.mesh.triangle(index);
            let is_wall = |edge: &usize| {
                let other = triangle.neighbours[*edge];
                triangle.admits(self.access)
                    && (other == NONE || !self.mesh.triangle(other).admits(self.access))
            };
            for edge in (0..3).filter(is_wall) {
                let (start, end) = (triangle.corners[edge], triangle.corners[(edge + 1) % 3]);
                let (along, length) = (end - start).normalize_and_length();
                let gap = END_GAP.min(length * 0.5);
                let steps = ((length - gap * 2.0) / SPACING).ceil().min(radius * 4.0);
                for step in 0..=steps as u32 {
                    let point = start + along * (gap + (length - gap * 2.0) * step as f32 / steps.max(1.0));
                    let faces =
                        -along.perp().dot((flat(self.threat) - point).normalize_or_zero()) > FACING_COSINE;
                    if faces && point.distance(flat(centre)) <= radius {
                        visit(self.mesh.spot_inside(index, point));
                    }
                }
            }
        });
    }

    fn examine(&self, spot: NavPoint, rays: &mut dyn Rays) -> Option<CoverSpot> {
        let at = Some(spot.at).filter(|at| self.hides(*at, true, rays))?;
        if self.has_line(at, rays) {
            return Some(CoverSpot { at, peek: at, crouches: true, hides: true });
        }
        let peeks =
            PEEK_STEPS.into_iter().map(|step| self.mesh.slide(spot, self.across(at) * step, self.access).at);
        let has_view = |peek: &Vec3| {
            // It stops a little short of a place, and has to see from there too.
            self.is_in_range(*peek) && self.has_line(peek.move_towards(at, self.shape.radius * 0.6), rays)
        };
        let peek = PositionQuery::over(peeks).filter(has_view).first()?;
        Some(CoverSpot { at, peek, crouches: !self.hides(at, false, rays), hides: true })
    }

    /// What the way there costs beyond a straight and hidden one. `None` if there is none, or it leads past the threat.
    fn detour_cost(&self, to: Vec3, nav: &mut NavWorld, rays: &mut dyn Rays) -> Option<f32> {
        let (mut path, start) = (Path::default(), self.from.at);
        let request = PathRequest { from: self.from, to, access: self.access, target: None };
        (nav.plan(request, || false, &mut path) != Planned::Deferred && path.end == PathEnd::AtGoal)
            .then_some(())?;
        let (threat, mut from) = (flat(self.threat), flat(start));
        let berth = LEAST_BERTH.min(from.distance(threat) * 0.9);
        let mut legs = path.ahead().iter().map(|corner| flat(corner.spot.at));
        legs.all(|to| {
            nearest_on_segment(std::mem::replace(&mut from, to), to, threat).distance(threat) >= berth
        })
        .then_some(())?;
        let length = path.length_from(start);
        let point = |sample: u32| {
            let walk = |(at, left): (Vec3, f32), corner: Vec3| {
                (at.move_towards(corner, left), (left - at.distance(corner)).max(0.0))
            };
            let left = length * (sample as f32 + 0.5) / EXPOSURE_SAMPLES as f32;
            path.ahead().iter().map(|corner| corner.spot.at).fold((start, left), walk).0
        };
        let seen = (0..EXPOSURE_SAMPLES)
            .filter(|it| rays.is_clear(self.threat, self.above(point(*it), 0.65), self.mask));
        Some(
            length * (1.0 + EXPOSURE_COST * seen.count() as f32 / EXPOSURE_SAMPLES as f32)
                - flat_distance(start, to),
        )
    }

    /// The place nearest to `wanted` that has a line to the threat.
    pub fn vantage(&self, wanted: Vec3, nav: &mut NavWorld, rays: &mut dyn Rays) -> Option<CoverSpot> {
        let (first, ground) =
            (flat(wanted - self.aim).normalize_or(Vec2::X), self.aim.y - self.shape.height * 0.5);
        let mut places: Vec<_> = VANTAGE_SHARES
            .iter()
            .flat_map(|share| {
                (0..BEARINGS).map(move |turn| Vec2::from_angle(TAU * turn as f32 / BEARINGS as f32) * *share)
            })
            .filter_map(|turn| {
                self.mesh.locate(
                    at_height(flat(self.aim) + turn.rotate(first) * self.ranges[1], ground),
                    self.access,
                )
            })
            .filter(|spot| self.is_in_range(spot.at) && (self.is_allowed)(spot.at))
            .collect();
        places.sort_by(|a, b| a.at.distance(wanted).total_cmp(&b.at.distance(wanted)));
        let serves =
            |spot: &NavPoint| self.has_line(spot.at, rays) && nav.leads_to(self.from, *spot, self.access);
        let at = PositionQuery::over(places.into_iter()).filter(serves).first()?.at;
        Some(CoverSpot { at, peek: at, crouches: false, hides: false })
    }
}
