//! The flight of a jumper's feet. It rises and falls as a thrown thing does, and goes forward while it is over
//! whatever is in its way.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// In metres a second squared. Games fall faster than life does.
const GRAVITY: f32 = 16.0;
/// It starts to go forward this many metres below the top of what is in its way.
const EARLY_START: f32 = 0.45;
/// From something this many metres high it sets off straight up.
const STEEP_START: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JumpArc {
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
    /// The heights above `from` of the top of the flight, and of the highest thing under it, its ends included.
    pub(super) apex: f32,
    pub(super) peak: f32,
}

impl JumpArc {
    pub(super) fn reversed(self) -> Self {
        let rise = self.to.y - self.from.y;
        Self { from: self.to, to: self.from, apex: self.apex - rise, peak: self.peak - rise }
    }

    /// Time is counted from the apex, in a unit in which it has fallen by the time's square. These are the times
    /// at which it takes off and lands, and those between which it goes forward.
    fn times(&self) -> ([f32; 2], [f32; 2]) {
        let ends = [-self.apex.max(1e-4).sqrt(), (self.apex - self.to.y + self.from.y).max(1e-4).sqrt()];
        let over = (self.apex - self.peak + EARLY_START).max(1e-4).sqrt();
        (ends, ends.map(|end| end.max(-over).min(over)))
    }

    /// At a share of its time, from 0 to 1.
    pub fn point(&self, share: f32) -> Vec3 {
        let ([start, end], [first, last]) = self.times();
        let time = start + (end - start) * share;
        let part = ((time - first) / (last - first)).clamp(0.0, 1.0);
        let [leaving, arriving] = [self.peak, self.peak - self.to.y + self.from.y]
            .map(|depth| (1.0 - depth / STEEP_START).clamp(0.0, 1.0));
        let forward = part * part * (3.0 - 2.0 * part)
            + part * (1.0 - part) * (leaving * (1.0 - part) - arriving * part);
        self.from.lerp(self.to, forward).with_y(self.from.y + self.apex - time * time)
    }

    /// In seconds. A long jump is slowed down, so that it goes forward at no more than about `speed`.
    pub(crate) fn duration(&self, speed: f32) -> f32 {
        let ([start, end], [first, last]) = self.times();
        let unit = (2.0 / GRAVITY)
            .sqrt()
            .max(self.from.with_y(self.to.y).distance(self.to) / speed / (last - first));
        (end - start) * unit
    }

    /// A little more than its length, in metres.
    pub(super) fn length(&self) -> f32 {
        self.from.with_y(self.to.y).distance(self.to) + self.apex * 2.0 + self.from.y - self.to.y
    }
}
