//! The arc across a navigation link.

use crate::math::flat_distance;
use glam::Vec3;

/// In metres a second, so that every jump ends.
const LEAST_SPEED: f32 = 0.5;
/// A body more than this many metres from its arc has been moved by the game.
const ON_ARC_DISTANCE: f32 = 0.5;
/// The metres of an arc's height for each metre of its length, and for each of its rise or drop.
const HEIGHT_PER_LENGTH: f32 = 0.15;
const HEIGHT_PER_RISE: f32 = 0.5;
/// The share of an arc that one tick may cover.
const LONGEST_ADVANCE: f32 = 0.25;
/// How many times an advance is shortened to fit the body's speed.
const REFINEMENTS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Jump {
    from: Vec3,
    to: Vec3,
    speed: f32,
    progress: f32,
    /// The game crosses it, and says when it is done.
    pub is_handed_over: bool,
}

impl Jump {
    pub fn new(from: Vec3, to: Vec3, speed: f32) -> Self {
        Self { from, to, speed: speed.max(LEAST_SPEED), progress: 0.0, is_handed_over: false }
    }

    pub fn ends(&self) -> [Vec3; 2] {
        [self.from, self.to]
    }

    /// Whether the body is where the last advance put it.
    pub fn is_at(&self, feet: Vec3) -> bool {
        self.point(self.progress).distance(feet) < ON_ARC_DISTANCE
    }

    pub fn has_landed(&self) -> bool {
        self.progress >= 1.0
    }

    fn point(&self, progress: f32) -> Vec3 {
        // High enough to clear the lip of a ledge, going up or down.
        let height = HEIGHT_PER_LENGTH * flat_distance(self.from, self.to)
            + HEIGHT_PER_RISE * (self.to.y - self.from.y).abs();
        self.from.lerp(self.to, progress) + Vec3::Y * (4.0 * height * progress * (1.0 - progress))
    }

    /// Moves along the arc, never faster than the body could run.
    pub fn advance(&mut self, delta: f32) -> Vec3 {
        let (start, allowed) = (self.point(self.progress), self.speed * delta);
        let mut advance = (1.0 - self.progress).min(LONGEST_ADVANCE);
        for _ in 0..REFINEMENTS {
            advance *= (allowed / self.point(self.progress + advance).distance(start).max(1e-6)).min(1.0);
        }
        self.progress = if self.progress + advance > 0.9999 { 1.0 } else { self.progress + advance };
        self.point(self.progress)
    }
}
