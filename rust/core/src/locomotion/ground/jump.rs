//! The arc across a navigation link.

use crate::math::flat_distance;
use glam::Vec3;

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
        Self { from, to, speed: speed.max(0.5), progress: 0.0, is_handed_over: false }
    }

    pub fn ends(&self) -> [Vec3; 2] {
        [self.from, self.to]
    }

    /// Whether the body is where the last advance put it.
    pub fn is_at(&self, feet: Vec3) -> bool {
        self.point(self.progress).distance(feet) < 0.5
    }

    pub fn has_landed(&self) -> bool {
        self.progress >= 1.0
    }

    fn point(&self, progress: f32) -> Vec3 {
        // High enough to clear the lip of a ledge, going up or down.
        let height = 0.15 * flat_distance(self.from, self.to) + 0.5 * (self.to.y - self.from.y).abs();
        self.from.lerp(self.to, progress) + Vec3::Y * (4.0 * height * progress * (1.0 - progress))
    }

    /// Moves along the arc, never faster than the body could run.
    pub fn advance(&mut self, delta: f32) -> Vec3 {
        let (start, allowed) = (self.point(self.progress), self.speed * delta);
        let mut advance = (1.0 - self.progress).min(0.25);
        for _ in 0..3 {
            advance *= (allowed / self.point(self.progress + advance).distance(start).max(1e-6)).min(1.0);
        }
        self.progress = if self.progress + advance > 0.9999 { 1.0 } else { self.progress + advance };
        self.point(self.progress)
    }
}
