//! The way across a navigation link: an arc, or a walk where the ground goes on.

use crate::base::math::flat_distance;
use crate::world::rays::Rays;
use glam::Vec3;
use serde::{Deserialize, Serialize};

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
/// A link is level if it rises by no more than a step, in metres, or than this share of its length.
const STEP_HEIGHT: f32 = 0.3;
const LEVEL_SLOPE: f32 = 0.1;
/// The ground under it is looked for this far up and down, at this spacing, in metres, but in no more places.
const GROUND_REACH: f32 = 0.6;
const GROUND_SPACING: f32 = 0.4;
const MOST_GROUND_RAYS: u32 = 32;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Jump {
    from: Vec3,
    to: Vec3,
    speed: f32,
    progress: f32,
    /// The game crosses it, and says when it is done.
    pub is_handed_over: bool,
    /// `None` until the ground has been looked at.
    is_walked: Option<bool>,
}

impl Jump {
    pub fn new(from: Vec3, to: Vec3, speed: f32) -> Self {
        Self {
            from,
            to,
            speed: speed.max(LEAST_SPEED),
            progress: 0.0,
            is_handed_over: false,
            is_walked: None,
        }
    }

    pub fn needs_survey(&self) -> bool {
        self.is_walked.is_none()
    }

    /// It is walked, at `pace`, if it is level, nothing stands in it, and the ground has no gap.
    pub fn survey(&mut self, pace: f32, mask: u32, rays: &mut dyn Rays) {
        let (from, to, up) = (self.from, self.to, Vec3::Y * GROUND_REACH);
        let length = flat_distance(from, to);
        let is_level = (to.y - from.y).abs() <= STEP_HEIGHT.max(length * LEVEL_SLOPE);
        let is_walked = is_level && rays.is_clear(from + up, to + up, mask) && {
            let count = ((length / GROUND_SPACING) as u32 + 1).min(MOST_GROUND_RAYS);
            let mut places = (0..=count).map(|index| from.lerp(to, index as f32 / count as f32));
            places.all(|at| !rays.is_clear(at + up, at - up, mask))
        };
        self.is_walked = Some(is_walked);
        if is_walked && pace > 0.0 {
            self.speed = pace.max(LEAST_SPEED);
        }
    }

    pub fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3) {
        (self.from, self.to) = (carried(self.from), carried(self.to));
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
        if self.is_walked == Some(true) {
            return self.from.lerp(self.to, progress);
        }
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
