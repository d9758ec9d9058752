//! A kind of body, as far as its ledges and its jumps depend on that.

use crate::world::nav::plan::{Agility, Rect};
use glam::Vec2;

/// A limit may be passed by this many metres, so that a jump of two tiles gets onto two tiles.
pub(super) const TOLERANCE: f32 = 0.05;
/// A jump goes this many metres higher than the highest ledge.
pub(super) const CLEARANCE: f32 = 0.3;
/// A jump over a gap may be this high for each metre of its length.
const HEIGHT_PER_LENGTH: f32 = 0.25;
/// It lands up to this many metres beyond an edge.
pub(super) const LANDING_ROOM: f32 = 1.0;
/// In the air it may go this many times as fast as it runs, and at least so many metres a second.
const AIR_SPEED_RATIO: f32 = 1.3;
const LEAST_AIR_SPEED: f32 = 4.0;
/// The body is taken to be this many metres smaller on each side, so that it fits a gap of just its size.
const SLIMMING: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Climber {
    pub half_size: Vec2,
    pub mask: u32,
    pub gravity: f32,
    pub agility: Agility,
}

impl Climber {
    /// Round a point, the places of its feet at which its body would hold that.
    pub fn sweep(&self) -> Rect {
        let half = (self.half_size - SLIMMING).max(Vec2::splat(SLIMMING));
        Rect { min: Vec2::new(-half.x, 0.0), max: half * Vec2::new(1.0, 2.0) }
    }

    pub fn highest_apex(&self) -> f32 {
        let Agility { rise, distance, .. } = self.agility;
        (if rise > 0.0 { rise + CLEARANCE } else { 0.0 }).max(distance * HEIGHT_PER_LENGTH)
    }

    /// Between two ledges, each of which reaches beyond its edge by half of the body.
    pub fn widest_gap(&self) -> f32 {
        (self.agility.distance - self.sweep().max.x * 2.0).max(0.0) + TOLERANCE
    }

    /// It is enough for its widest gap and its highest ledge at once.
    pub fn top_air_speed(&self) -> f32 {
        let (apex, Agility { rise, distance, pace, .. }) = (self.highest_apex(), self.agility);
        let time = self.time_to_fall(apex) + self.time_to_fall(apex - rise);
        let needed = if distance > 0.0 { (distance + TOLERANCE * 4.0) / time } else { 0.0 };
        needed.max(pace * AIR_SPEED_RATIO).max(LEAST_AIR_SPEED)
    }

    pub fn time_to_fall(&self, height: f32) -> f32 {
        (2.0 * height.max(0.0) / self.gravity).sqrt()
    }

    /// Round its feet, all that a jump can get to.
    pub fn range(&self) -> Rect {
        let side = self.widest_gap() + self.half_size.x * 2.0 + LANDING_ROOM;
        Rect {
            min: Vec2::new(-side, -self.highest_apex()),
            max: Vec2::new(side, self.agility.drop + TOLERANCE),
        }
    }
}
