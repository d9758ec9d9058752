//! The part of navigation that any thread may read.

use super::mesh::{NONE, NavMesh, NavPoint};
use super::obstacles::{Access, Barriers, MovingObstacles};
use crate::base::math::flat;
use glam::{Vec2, Vec3};
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct NavView {
    pub mesh: Option<Arc<NavMesh>>,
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
        self.mesh.is_some() || self.has_server
    }

    /// The navmesh, if this point is on it.
    #[inline]
    pub fn mesh_under(&self, spot: NavPoint) -> Option<&NavMesh> {
        self.mesh.as_deref().filter(|_| spot.triangle != NONE)
    }

    /// Whether a straight step stays on the floor. Off the navmesh, nothing says that it would not.
    pub fn has_floor_along(&self, from: NavPoint, step: Vec2, access: Access) -> bool {
        self.mesh_under(from).is_none_or(|mesh| mesh.trace(from, flat(from.at) + step, access).wall.is_none())
    }

    /// Off the navmesh, the result is the point itself and has no triangle.
    pub fn locate(&self, feet: Vec3, access: Access) -> NavPoint {
        let on_mesh = self.mesh.as_ref().and_then(|mesh| mesh.locate(feet, access));
        on_mesh.unwrap_or(NavPoint { triangle: NONE, at: feet })
    }
}
