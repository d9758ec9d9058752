//! How the one-off moves play, for a node and for a member of a horde.

use std::f32::consts::FRAC_PI_2;

/// A model that has no death clip falls on its side in this many seconds.
pub const TOPPLE_TIME: f32 = 0.4;
/// A clip is not fitted to a time by more than this factor.
const MOST_STRETCH: f32 = 4.0;

/// How far it has rolled to its right, in radians, at a share of [`TOPPLE_TIME`].
#[inline]
pub fn topple_angle(share: f32) -> f32 {
    share.min(1.0).powi(2) * FRAC_PI_2
}

/// The rate up to its strike at which an attack's clip lands as the wind-up ends.
pub fn windup_rate(strike_time: f32, windup: f32) -> f32 {
    if windup > 0.0 { (strike_time / windup).clamp(1.0 / MOST_STRETCH, MOST_STRETCH) } else { 1.0 }
}

/// The rate at which a jump's clip ends on landing.
pub fn jump_rate(length: f32, duration: f32) -> f32 {
    (length / duration.max(0.1)).max(1.0 / MOST_STRETCH)
}
