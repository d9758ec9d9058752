//! The part of navigation that any thread may read.

use super::ledges::Platforms;
use super::mesh::{NONE, NavMesh, NavPoint};
use super::obstacles::{Access, Barriers, MovingObstacles};
use crate::base::math::flat;
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// On a ledge, a step needs this share of its length to the side, and may end this many metres short.
const LEAST_SLANT: f32 = 0.25;
const SHORTFALL: f32 = 0.01;

#[derive(Clone, Default)]
pub(crate) struct NavView {
    pub mesh: Option<Arc<NavMesh>>,
    pub platforms: Option<Arc<Platforms>>,
    /// The floor is a path server, which only the host's thread may ask.
    pub has_server: bool,
    /// Changes with the floor. Points and paths of another version mean nothing.
    pub version: u32,
    pub moving_obstacles: Option<Arc<MovingObstacles>>,
    /// All kinds that have ever been on the map.
    pub barriers_seen: Barriers,
}

impl NavView {
    pub fn has_floor(&self) -> bool {
        self.mesh.is_some() || self.has_server || self.ledges().is_some()
    }

    /// `None` unless the level is seen from the side, and has something to stand on.
    #[inline]
    pub fn ledges(&self) -> Option<&Platforms> {
        self.platforms.as_deref().filter(|platforms| !platforms.is_empty())
    }

    pub fn awaits_ledges(&self) -> bool {
        self.platforms.as_ref().is_some_and(|platforms| !platforms.is_ready())
    }

    /// Where a step ends that goes on along walls. `None` off the floor.
    pub fn slide(&self, from: NavPoint, step: Vec2, access: Access) -> Option<NavPoint> {
        match self.ledges() {
            Some(ledges) => Some(NavPoint { triangle: NONE, at: ledges.slide(from.at, step.x)? }),
            None => Some(self.mesh_under(from)?.slide(from, step, access)),
        }
    }

    /// Likewise for one that ends at the first wall.
    pub fn walk_straight(&self, from: NavPoint, step: Vec2, access: Access) -> Option<Vec3> {
        match self.ledges() {
            Some(ledges) => ledges.slide(from.at, step.x),
            None => Some(self.mesh_under(from)?.trace(from, flat(from.at) + step, access).end.at),
        }
    }

    /// The navmesh, if this point is on it.
    #[inline]
    pub fn mesh_under(&self, spot: NavPoint) -> Option<&NavMesh> {
        self.mesh.as_deref().filter(|_| spot.triangle != NONE)
    }

    /// Whether a straight step stays on the floor. Off the navmesh, nothing says that it would not.
    pub fn has_floor_along(&self, from: NavPoint, step: Vec2, access: Access) -> bool {
        if let Some(end) = self.ledges().and_then(|ledges| ledges.slide(from.at, step.x)) {
            return step.x.abs() >= step.length() * LEAST_SLANT
                && (end.x - from.at.x - step.x).abs() < SHORTFALL;
        }
        self.mesh_under(from).is_none_or(|mesh| mesh.trace(from, flat(from.at) + step, access).wall.is_none())
    }

    /// Off the navmesh, the result is the point itself and has no triangle.
    pub fn locate(&self, feet: Vec3, access: Access) -> NavPoint {
        let on_mesh = self.mesh.as_ref().and_then(|mesh| mesh.locate(feet, access));
        on_mesh.unwrap_or_else(|| NavPoint {
            triangle: NONE,
            at: self.ledges().and_then(|it| it.locate(feet)).unwrap_or(feet),
        })
    }
}
