//! Keeps the ends of a long body that glides on the navmesh. Physics does that for one that it moves.

use crate::base::math::flat;
use crate::world::nav::mesh::{NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use glam::Vec2;

/// It stops this many metres before its nose would be pushed back, so that it does not set off again.
const NOSE_GAP: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct LongBody<'a> {
    pub mesh: &'a NavMesh,
    pub access: Access,
    pub spot: NavPoint,
    pub overhang: f32,
}

impl LongBody<'_> {
    /// Whether its nose is over a goal that is this way and this far, and at a wall.
    pub fn has_nosed_up_to(&self, direction: Vec2, distance: f32) -> bool {
        let reach = self.overhang + NOSE_GAP;
        distance <= reach && self.way_out(direction * reach) != Vec2::ZERO
    }

    /// Where its middle has to be. It is never pushed against the way that it walks, so it gets round any bend.
    pub fn clear_of_walls(&self, facing: Vec2, walking: Vec2) -> NavPoint {
        let push = self.way_out(facing * self.overhang) + self.way_out(facing * -self.overhang);
        let push = push - walking * push.dot(walking).min(0.0);
        if push.length_squared() < 1e-6 { self.spot } else { self.mesh.slide(self.spot, push, self.access) }
    }

    /// For the point at this offset from its middle.
    fn way_out(&self, offset: Vec2) -> Vec2 {
        let end = flat(self.spot.at) + offset;
        let walk = self.mesh.trace(self.spot, end, self.access);
        walk.wall.map_or(Vec2::ZERO, |inward| inward * inward.dot(flat(walk.end.at) - end).max(0.0))
    }
}
