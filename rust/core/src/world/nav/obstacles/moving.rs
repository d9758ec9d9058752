//! Obstacles in motion. They are steered round, since paths round them would be out of date at once.

use super::access::{Access, Barriers};
use super::outline::Outline;
use crate::base::ids::ActorId;
use crate::base::math::{Bounds, flat};
use crate::world::spatial::Bvh;
use glam::{Vec2, Vec3};

/// A slower obstacle is at rest, in metres a second, once it has been so for this many seconds.
const RESTING_SPEED: f32 = 0.5;
const SETTLING_TIME: f32 = 0.2;
/// A faster one has been put there, in metres a second.
const TELEPORT_SPEED: f32 = 60.0;

#[derive(Clone)]
pub struct MovingObstacle {
    pub outline: Outline,
    pub velocity: Vec2,
    pub avoidance_layers: u32,
    /// Whose it is. Neither they nor those who chase them avoid it.
    pub owner: Option<ActorId>,
}

#[derive(Clone, Default)]
pub struct MovingObstacles {
    all: Vec<MovingObstacle>,
    tree: Bvh,
}

impl MovingObstacles {
    pub fn new(all: Vec<MovingObstacle>) -> Self {
        let mut tree = Bvh::default();
        tree.rebuild(all.iter().map(|obstacle| obstacle.outline.reach(0.0)).zip(0..));
        Self { all, tree }
    }

    pub(crate) fn for_each_near(
        &self,
        at: Vec3,
        reach: f32,
        access: Access,
        mut visit: impl FnMut(&MovingObstacle),
    ) {
        self.tree.for_each_overlapping(&Bounds::around([at]).grown(Vec3::new(reach, 0.0, reach)), |index| {
            let obstacle = &self.all[index as usize];
            if access.is_stopped_by(Barriers::avoided(obstacle.avoidance_layers)) {
                visit(obstacle);
            }
        });
    }

    pub(crate) fn barriers(&self) -> Barriers {
        Barriers::avoided(self.all.iter().fold(0, |layers, obstacle| layers | obstacle.avoidance_layers))
    }
}

/// Tells whether an obstacle moves, by watching it.
#[derive(Default)]
pub struct Settling {
    last: Option<Outline>,
    still_for: f32,
}

impl Settling {
    /// Its velocity over the ground, or `None` if it is at rest. `carried` says where the ground has taken
    /// a point since the last call.
    pub fn update(&mut self, outline: &Outline, delta: f32, carried: impl Fn(Vec3) -> Vec3) -> Option<Vec2> {
        let last = self.last.get_or_insert_with(|| outline.clone());
        let centre = last.centre();
        let shift = carried(centre) - centre;
        if shift != Vec3::ZERO {
            last.carry(carried);
        }
        let moves = last.difference(outline) > RESTING_SPEED * delta;
        let velocity = flat(outline.centre() - centre - shift) / delta;
        self.still_for = if moves { 0.0 } else { self.still_for + delta };
        last.clone_from(outline);
        (self.still_for < SETTLING_TIME).then_some(if velocity.length() < TELEPORT_SPEED {
            velocity
        } else {
            Vec2::ZERO
        })
    }
}
