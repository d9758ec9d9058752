//! Tells a fall from a ride in a lift, and from a teleport.

use serde::{Deserialize, Serialize};

/// In metres a second. A free fall is this fast after 5 m.
const LEAST_SPEED: f32 = 10.0;
/// Gravity does not add this many metres a second in one tick.
const TELEPORT_SPEED_GAIN: f32 = 20.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Fall {
    last_height: f32,
    speed: f32,
    distance: f32,
}

impl Fall {
    /// Returns how far the body has dropped, if it is falling.
    #[inline]
    pub fn update(&mut self, height: f32, is_carried: bool, delta: f32) -> f32 {
        let drop = std::mem::replace(&mut self.last_height, height) - height;
        (self.speed, self.distance) =
            if drop > 0.0 && !is_carried && drop < (self.speed + TELEPORT_SPEED_GAIN) * delta {
                (drop / delta, self.distance + drop)
            } else {
                (0.0, 0.0)
            };
        if self.speed > LEAST_SPEED { self.distance } else { 0.0 }
    }
}
