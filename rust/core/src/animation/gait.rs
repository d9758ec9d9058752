//! Which way of moving suits a body's velocity.

use super::clip_names::ClipRole;
use glam::Vec2;

/// Below this speed a body counts as standing, in metres a second.
const STANDING_SPEED: f32 = 0.15;
/// Faster legs are a blur, so they slide instead.
pub const FASTEST_GAIT_RATE: f32 = 3.0;
/// Another direction must suit better by this difference of cosines, or the gait would flicker.
const DIRECTION_LOYALTY: f32 = 0.25;
/// A body that is only turning round moves sideways for less than this many seconds.
const SIDEWAYS_DELAY: f32 = 0.2;

const DIRECTIONS: [(ClipRole, Vec2); 4] = [
    (ClipRole::Walk, Vec2::Y),
    (ClipRole::Back, Vec2::NEG_Y),
    (ClipRole::StrafeLeft, Vec2::NEG_X),
    (ClipRole::StrafeRight, Vec2::X),
];

#[derive(Clone, Copy, Default)]
pub struct GaitChooser {
    is_running: bool,
    direction: u8,
    time_off_direction: f32,
}

impl GaitChooser {
    /// `velocity` is the body's own view of it: X to its right, and Y ahead.
    #[inline]
    pub fn choose(&mut self, velocity: Vec2, [walk_speed, run_speed]: [f32; 2], delta: f32) -> ClipRole {
        let speed = velocity.length();
        let threshold = if self.is_running { 0.4 } else { 0.6 };
        self.is_running = speed > walk_speed + (run_speed - walk_speed) * threshold;
        if speed <= STANDING_SPEED {
            (self.direction, self.time_off_direction) = (0, 0.0);
            return ClipRole::Idle;
        }
        if self.direction == 0 && velocity.y > velocity.x.abs() {
            self.time_off_direction = 0.0;
            return self.forward_gait();
        }
        let fit = |index: &u8| {
            DIRECTIONS[usize::from(*index)].1.dot(velocity / speed)
                + DIRECTION_LOYALTY * f32::from(*index == self.direction)
        };
        let best = (0..DIRECTIONS.len() as u8).max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or_default();
        self.time_off_direction = if best == self.direction { 0.0 } else { self.time_off_direction + delta };
        if best == 0 || self.time_off_direction >= SIDEWAYS_DELAY {
            self.direction = best;
        }
        if self.direction == 0 { self.forward_gait() } else { DIRECTIONS[usize::from(self.direction)].0 }
    }

    /// The gait that it chose, and those that stand in for it if a model lacks its clip.
    #[inline]
    pub fn stand_ins(&self, chosen: ClipRole) -> [ClipRole; 3] {
        [chosen, self.forward_gait(), if self.is_running { ClipRole::Walk } else { ClipRole::Run }]
    }

    /// Whether a clip of unknown speed is taken to suit the run speed, and not the walk speed.
    #[inline]
    pub fn is_run(&self, played: ClipRole) -> bool {
        played == ClipRole::Run || played != ClipRole::Walk && self.is_running
    }

    #[inline]
    pub fn forward_gait(&self) -> ClipRole {
        if self.is_running { ClipRole::Run } else { ClipRole::Walk }
    }
}

#[cfg(test)]
mod tests {
    use super::ClipRole::*;
    use super::*;

    fn after(chooser: &mut GaitChooser, velocity: [f32; 2], seconds: f32) -> ClipRole {
        (0..(seconds * 50.0) as u32).fold(Idle, |_, _| chooser.choose(velocity.into(), [2.0, 4.0], 0.02))
    }

    #[test]
    fn each_direction_and_speed_has_its_gait() {
        let rows = [
            ([0.0, 0.1], Idle),
            ([0.0, 2.0], Walk),
            ([1.0, 4.0], Run),
            ([0.0, -2.0], Back),
            ([-2.0, 0.0], StrafeLeft),
            ([2.0, 0.5], StrafeRight),
        ];
        for (velocity, gait) in rows {
            assert_eq!(after(&mut GaitChooser::default(), velocity, 0.5), gait);
        }
    }

    #[test]
    fn a_quick_turn_or_a_speed_near_the_middle_changes_nothing() {
        let chooser = &mut GaitChooser::default();
        assert_eq!(after(chooser, [0.0, 3.1], 0.5), Walk);
        assert_eq!(after(chooser, [4.0, 0.0], 0.1), Run);
        assert_eq!(after(chooser, [0.0, 2.9], 0.5), Run);
    }
}
