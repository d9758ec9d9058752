//! The speed of a body whose position comes over the network, seldom and unevenly.

use enemy_ai_core::base::math::flat;
use glam::{Vec2, Vec3};

/// Speed is averaged over at least this long, and half as long from a standstill.
const WINDOW: f32 = 0.2;
/// The least and the most time without a move after which it counts as standing.
const PATIENCE: (f32, f32) = (0.15, 0.6);
const TELEPORT_DISTANCE: f32 = 10.0;

#[derive(Default)]
pub struct Speedometer {
    speed: f32,
    heading: Vec2,
    last: Vec3,
    since_move: f32,
    last_gap: f32,
    /// The distance and the time of the window, which opens with a move.
    window: Option<(f32, f32)>,
}

impl Speedometer {
    pub fn velocity(&self) -> Vec2 {
        self.heading * self.speed
    }

    pub fn update(&mut self, origin: Vec3, delta: f32) {
        let moved = flat(origin - std::mem::replace(&mut self.last, origin));
        let step = moved.length();
        self.since_move += delta;
        if step < 1e-4 {
            if self.since_move > (self.last_gap * 2.5).clamp(PATIENCE.0, PATIENCE.1) {
                (self.speed, self.window) = (0.0, None);
            }
            return;
        }
        (self.heading, self.last_gap) = (moved / step, std::mem::take(&mut self.since_move));
        let open = self.window.filter(|_| step < TELEPORT_DISTANCE);
        let (distance, time) = open.map_or((0.0, 0.0), |open| (open.0 + step, open.1 + self.last_gap));
        self.window = Some((distance, time));
        if time >= WINDOW * if self.speed == 0.0 { 0.5 } else { 1.0 } {
            (self.speed, self.window) = (distance / time, Some((0.0, 0.0)));
        }
    }
}
