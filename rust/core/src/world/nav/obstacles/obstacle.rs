//! One thing in the way, and what it does to the ground under it.

use super::access::Barriers;
use super::outline::Outline;
use crate::base::ids::ActorId;

/// The host chooses the numbers, above 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObstacleId(pub u64);

/// A door while it is shut.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Door {
    pub is_locked: bool,
    /// Whom to attack to break it down, if it can be.
    pub victim: Option<ActorId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// It stops everyone.
    Wall,
    /// It multiplies the cost of the ground.
    Cost(f32),
    Door(Door),
    /// It stops those who collide with one of these physics layers.
    Solid(u32),
    /// It stops those who avoid one of these avoidance layers.
    Avoided(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub outline: Outline,
    pub kind: ObstacleKind,
}

impl Obstacle {
    /// Whether putting `other` in its place would make no difference worth the work.
    pub fn is_like(&self, other: &Self) -> bool {
        self == other || self.kind == other.kind && self.outline.is_like(&other.outline)
    }

    pub(crate) fn barriers(&self) -> Barriers {
        match self.kind {
            ObstacleKind::Wall => Barriers::WALL,
            ObstacleKind::Cost(_) => Barriers::NONE,
            ObstacleKind::Door(door) => Barriers::door(!door.is_locked, door.victim.is_some()),
            ObstacleKind::Solid(layers) => Barriers::solid(layers),
            ObstacleKind::Avoided(layers) => Barriers::avoided(layers),
        }
    }

    pub(crate) fn cost(&self) -> f32 {
        if let ObstacleKind::Cost(cost) = self.kind { cost } else { 1.0 }
    }

    /// Bodies keep as far from a barrier as the bake keeps them from a wall. A cost ends where it is drawn.
    pub(crate) fn margin(&self, clearance: f32) -> f32 {
        if matches!(self.kind, ObstacleKind::Cost(_)) { 0.0 } else { clearance }
    }
}
