//! A push, and the stagger that goes with it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A slide slows evenly to a stop within this many seconds.
const SLIDE_TIME: f32 = 0.3;

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shove {
    /// The part of the slide that is still to come.
    push: Vec2,
    slide_left: f32,
    time_left: f32,
}

impl Shove {
    pub fn new(push: Vec2, time: f32) -> Self {
        let slide_left = if push == Vec2::ZERO { 0.0 } else { SLIDE_TIME };
        Self { push, slide_left, time_left: time.max(slide_left) }
    }

    pub fn time_left(&self) -> f32 {
        self.time_left
    }

    /// The part of the slide that falls in this tick.
    pub fn advance(&mut self, delta: f32) -> Vec2 {
        let step = self.push * (1.0 - (1.0 - delta / self.slide_left.max(delta)).powi(2));
        (self.push, self.slide_left, self.time_left) =
            (self.push - step, self.slide_left - delta, self.time_left - delta);
        step
    }
}
