//! Notices a body that pushes without getting anywhere, and tries to free it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// How long a body pushes before its progress is judged, in seconds.
const TRIAL_TIME: f32 = 0.6;
/// It has snagged if it covers less than this share of the distance that it was asked to.
const LEAST_SHARE_COVERED: f32 = 0.2;
/// Each attempt steps aside for this many seconds longer than the last.
const SIDESTEP_TIME: f32 = 0.3;
const ATTEMPTS: u8 = 3;
/// Getting this many metres from the place of the first failure counts as having worked loose.
const CLEAR_DISTANCE: f32 = 2.0;
/// A sidestep turns by about 96 degrees, so it backs off a little.
const SIDESTEP_COSINE: f32 = -0.1;
const SIDESTEP_SINE: f32 = 0.995;
/// A slower body is not judged, in metres a second.
const LEAST_SPEED: f32 = 0.05;
/// A sidestep covers at most this share of [`CLEAR_DISTANCE`].
const SIDESTEP_SHARE: f32 = 0.8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct StuckWatch {
    trial_start: Vec2,
    trial_time: f32,
    asked_to_cover: f32,
    snag: Vec2,
    failures: u8,
    sidestep_left: f32,
}

#[derive(PartialEq)]
pub(super) enum Verdict {
    Fine,
    Snagged,
    BecameStuck,
}

impl StuckWatch {
    pub fn is_stuck(&self) -> bool {
        self.failures > ATTEMPTS
    }

    pub fn carry(&mut self, carried: impl Fn(Vec2) -> Vec2) {
        (self.trial_start, self.snag) = (carried(self.trial_start), carried(self.snag));
    }

    /// The turn to apply while stepping aside, to the other side and for longer each time.
    pub fn sidestep(&self) -> Option<Vec2> {
        let side = if self.failures.is_multiple_of(2) { 1.0 } else { -1.0 };
        (self.sidestep_left > 0.0).then_some(Vec2::new(SIDESTEP_COSINE, SIDESTEP_SINE * side))
    }

    /// `speed` is how fast the body was told to go, crowds allowed for.
    pub fn update(&mut self, at: Vec2, speed: f32, delta: f32) -> Verdict {
        self.sidestep_left -= delta;
        if speed < LEAST_SPEED || self.sidestep_left > 0.0 || self.trial_time == 0.0 {
            (self.trial_start, self.trial_time, self.asked_to_cover) = (at, 0.0, 0.0);
        }
        self.trial_time += delta;
        self.asked_to_cover += speed * delta;
        if self.trial_time < TRIAL_TIME {
            return Verdict::Fine;
        }
        self.trial_time = 0.0;
        if at.distance(self.snag) > CLEAR_DISTANCE {
            self.failures = 0;
        }
        if at.distance(self.trial_start) >= self.asked_to_cover * LEAST_SHARE_COVERED || self.is_stuck() {
            return Verdict::Fine;
        }
        if self.failures == 0 {
            self.snag = at;
        }
        self.failures += 1;
        if self.is_stuck() {
            return Verdict::BecameStuck;
        }
        self.sidestep_left =
            (SIDESTEP_TIME * f32::from(self.failures)).min(SIDESTEP_SHARE * CLEAR_DISTANCE / speed);
        Verdict::Snagged
    }
}
