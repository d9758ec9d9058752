//! The flight of a jumper's feet. They rise and fall by gravity alone, and steer to the side as a player's do.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// It is drawn and checked as so many lines.
const STEPS: u16 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trajectory {
    pub(crate) from: Vec2,
    pub(crate) to: Vec2,
    /// Upward, in metres a second.
    pub(crate) takeoff_speed: f32,
    gravity: f32,
    pub(crate) duration: f32,
    /// The times at which its speed to the side changes, each with its x.
    pub(super) bends: Vec<[f32; 2]>,
}

impl Trajectory {
    /// `apex` is the height of its top above `from`, which must not be below `to`.
    pub(crate) fn new(from: Vec2, to: Vec2, apex: f32, gravity: f32) -> Self {
        let [up, down] = [apex, apex + to.y - from.y].map(|height| (2.0 * height.max(0.0) / gravity).sqrt());
        Self {
            from,
            to,
            takeoff_speed: up * gravity,
            gravity,
            duration: (up + down).max(1e-3),
            bends: Vec::new(),
        }
    }

    /// One that takes a given time, and whose middle is `height` above its chord.
    pub(crate) fn timed(from: Vec2, to: Vec2, height: f32, duration: f32) -> Self {
        let gravity = 8.0 * height / (duration * duration);
        let takeoff_speed = gravity * duration * 0.5 - (to.y - from.y) / duration;
        Self { from, to, takeoff_speed, gravity, duration, bends: Vec::new() }
    }

    fn corners(&self) -> impl Iterator<Item = [f32; 2]> + Clone {
        [[0.0, self.from.x]].into_iter().chain(self.bends.iter().copied()).chain([[self.duration, self.to.x]])
    }

    fn legs(&self) -> impl Iterator<Item = ([f32; 2], [f32; 2])> {
        self.corners().zip(self.corners().skip(1))
    }

    /// At so many seconds after the takeoff.
    pub(crate) fn point(&self, time: f32) -> Vec2 {
        let Some(([start, first], [end, last])) = self.legs().find(|leg| time < leg.1[0]) else {
            return self.to;
        };
        let x = first + (last - first) * (time - start) / (end - start);
        Vec2::new(x, self.from.y + (self.gravity * time * 0.5 - self.takeoff_speed) * time)
    }

    /// Both ends, and points at even times between them.
    pub(crate) fn points(&self) -> impl Iterator<Item = Vec2> {
        (0..=STEPS).map(move |step| self.point(self.duration * (f32::from(step) / f32::from(STEPS))))
    }

    /// To the side.
    pub(super) fn top_speed(&self) -> f32 {
        let speed = |(from, to): ([f32; 2], [f32; 2])| (to[1] - from[1]).abs() / (to[0] - from[0]).max(1e-4);
        self.legs().map(speed).fold(0.0, f32::max)
    }
}
