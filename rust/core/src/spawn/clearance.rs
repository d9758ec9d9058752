//! Whether one enemy could stand at a candidate place.

use super::level::SpawnProbe;
use super::request::PlaceRequest;
use super::stall::SpawnProblem;
use crate::base::math::flat_distance;
use crate::world::nav::mesh::{NONE, NavPoint};
use crate::world::spatial::Crowd;
use glam::Vec3;
use std::cell::{Cell, RefCell};

/// The room left between two enemies, beside and above each other, in metres.
pub(super) const SIDE_GAP: f32 = 0.1;
const VERTICAL_GAP: f32 = 0.5;
/// The ground is looked for from this far above a candidate, in metres.
const GROUND_RAY_LIFT: f32 = 0.3;
/// And this far below it, in metres. A navmesh lies near the ground, and a bare point may not.
const GROUND_DEPTH_ON_MESH: f32 = 1.5;
const GROUND_DEPTH_OFF_MESH: f32 = 50.0;
/// The bottom of the body is not tested, so that a slope or a kerb does not count as a wall. It is
/// this fraction of the height, up to this many metres.
const STEP_FRACTION: f32 = 0.25;
const HIGHEST_STEP: f32 = 0.3;
/// The fraction of the radius that is tested, so that touching a wall is allowed.
const TESTED_RADIUS: f32 = 0.95;

/// A query's generator and its filter both use it, so its methods take `&self`.
pub(super) struct Clearance<'a, Taken> {
    request: &'a PlaceRequest<'a>,
    crowd: &'a Crowd,
    /// The feet of enemies that the crowd does not know of yet.
    taken: Taken,
    probe: RefCell<&'a mut dyn SpawnProbe>,
    problem: Cell<Option<SpawnProblem>>,
}

impl<'a, Taken: Iterator<Item = Vec3> + Clone> Clearance<'a, Taken> {
    pub fn new(
        request: &'a PlaceRequest<'a>,
        crowd: &'a Crowd,
        taken: Taken,
        probe: &'a mut dyn SpawnProbe,
    ) -> Self {
        Self { request, crowd, taken, probe: RefCell::new(probe), problem: Cell::new(None) }
    }

    /// What stopped the candidate that came furthest.
    pub fn problem(&self) -> Option<SpawnProblem> {
        self.problem.get()
    }

    pub fn has_ground(&self, point: NavPoint) -> bool {
        self.check(self.ground_under(point).is_some(), SpawnProblem::NoGround)
    }

    /// The real ground under a point, if no other enemy is there.
    pub fn footing(&self, point: NavPoint) -> Option<Vec3> {
        let shape = &self.request.shape;
        let is_in_the_way = |other: Vec3| {
            flat_distance(other, point.at) < shape.radius * 2.0 + SIDE_GAP
                && (other.y - point.at.y).abs() < shape.height + VERTICAL_GAP
        };
        let is_vacant = !self.taken.clone().any(is_in_the_way) && self.crowd.has_room(point.at, shape);
        is_vacant.then(|| self.ground_under(point).unwrap_or(point.at))
    }

    /// Whether it is outside every collider, and fair to the players.
    pub fn accepts(&self, feet: Vec3) -> bool {
        let (shape, probe) = (&self.request.shape, &mut **self.probe.borrow_mut());
        let step = (shape.height * STEP_FRACTION).min(HIGHEST_STEP);
        let (centre, height) = (feet + Vec3::Y * (shape.height + step) * 0.5, shape.height - step);
        let radius = (shape.free_radius() * TESTED_RADIUS).min(height * 0.5);
        self.check(!probe.overlaps_capsule(centre, radius, height), SpawnProblem::InsideCollider)
            && self.check(self.request.fairness.allows(feet, shape, probe), SpawnProblem::Unfair)
    }

    fn ground_under(&self, point: NavPoint) -> Option<Vec3> {
        let depth = if point.triangle == NONE { GROUND_DEPTH_OFF_MESH } else { GROUND_DEPTH_ON_MESH };
        self.probe.borrow_mut().ground(point.at + Vec3::Y * GROUND_RAY_LIFT, point.at - Vec3::Y * depth)
    }

    fn check(&self, passes: bool, otherwise: SpawnProblem) -> bool {
        if !passes {
            self.problem.set(self.problem.get().max(Some(otherwise)));
        }
        passes
    }
}
