//! A path, as its corners.

use crate::world::nav::mesh::{NONE, NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    /// The triangle is [`NONE`] where the path did not come from a navmesh.
    pub spot: NavPoint,
    /// Reached from the waypoint before it by a link, not on foot.
    pub by_link: bool,
}

impl Waypoint {
    pub fn on_foot(spot: NavPoint) -> Self {
        Self { spot, by_link: false }
    }

    pub fn off_mesh(at: Vec3, by_link: bool) -> Self {
        Self { spot: NavPoint { triangle: NONE, at }, by_link }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum PathEnd {
    #[default]
    AtGoal,
    /// At the nearest point to a goal that cannot be reached.
    Short,
    /// Likewise, and only something solid and unbaked is the reason.
    Blocked,
}

/// The corners still ahead of a walker.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Path {
    points: Vec<Waypoint>,
    next: usize,
    /// How far it still is from the last waypoint, for a path that holds only its first corners.
    pub length_beyond: f32,
    pub(crate) end: PathEnd,
}

impl Path {
    /// A walker asks again for the rest of a longer path, which bounds the memory of each.
    pub const MOST_CORNERS: usize = 14;

    pub fn clear(&mut self) {
        self.points.clear();
        self.points.reserve(Self::MOST_CORNERS + 1);
        self.next = 0;
        (self.length_beyond, self.end) = (0.0, PathEnd::AtGoal);
    }

    pub fn push(&mut self, point: Waypoint) {
        self.points.push(point);
    }

    #[inline]
    pub fn ahead(&self) -> &[Waypoint] {
        &self.points[self.next..]
    }

    pub fn advance(&mut self) {
        self.next = (self.next + 1).min(self.points.len());
    }

    pub(crate) fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3) {
        self.points[self.next..].iter_mut().for_each(|point| point.spot.at = carried(point.spot.at));
    }

    /// As [`NavMesh::relocate`].
    pub(crate) fn relocate(&mut self, mesh: &NavMesh, access: Access) -> bool {
        self.points.iter_mut().all(|point| mesh.relocate(&mut point.spot, access))
    }

    pub fn is_partial(&self) -> bool {
        self.length_beyond > 0.0
    }

    pub fn length_from(&self, start: Vec3) -> f32 {
        let walk =
            |(length, from): (f32, Vec3), to: &Waypoint| (length + from.distance(to.spot.at), to.spot.at);
        self.ahead().iter().fold((self.length_beyond, start), walk).0
    }
}
