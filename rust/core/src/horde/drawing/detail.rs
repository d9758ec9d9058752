//! How much detail a member needs, by how large it is on the screen.

use crate::base::math::{Bounds, scramble};
use crate::horde::rows::{Look, Motion};
use glam::Vec3;

/// The full mesh, three simpler ones, and the impostor.
pub const LEVELS: usize = 5;
pub const IMPOSTOR: usize = LEVELS - 1;
/// Each level is for a model that is at least this many pixels across.
const LEAST_PIXELS: [f32; IMPOSTOR] = [256.0, 128.0, 72.0, 40.0];
/// A member changes level up to this share later than its neighbour, so that no line sweeps through a crowd.
const SCATTER: f32 = 0.2;
/// And only once it is this share past the limit, so that it does not change to and fro.
const HYSTERESIS: f32 = 0.03;

/// A camera.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub at: Vec3,
    /// Of something that is a metre away, or at any distance from an orthogonal camera.
    pub pixels_per_metre: f32,
    pub is_orthogonal: bool,
}

#[derive(Clone, Copy)]
pub struct Detail<'a> {
    /// With none, all are drawn in full.
    pub eyes: &'a [Eye],
    /// How large the model is, in metres.
    pub size: f32,
    /// The level that stands in for each. A model may lack some.
    pub shown_as: [u8; LEVELS],
}

impl Detail<'_> {
    /// How far a level's mesh may be off, in metres. That is two pixels where it takes over, and about one where it ends.
    pub fn tolerance(level: usize, size: f32) -> f32 {
        level.checked_sub(1).map_or(0.0, |finer| size * 2.0 / LEAST_PIXELS[finer])
    }

    /// In the view that shows it largest. `point` gives the place that counts, for a camera's place.
    #[inline]
    pub(super) fn pixels_per_metre(&self, point: impl Fn(Vec3) -> Vec3) -> f32 {
        let seen_by = |eye: &Eye| match eye.is_orthogonal {
            true => eye.pixels_per_metre,
            false => eye.pixels_per_metre / point(eye.at).distance(eye.at).max(1e-3),
        };
        self.eyes.iter().map(seen_by).reduce(f32::max).unwrap_or(f32::INFINITY)
    }

    #[inline]
    fn level_for(&self, pixels_per_metre: f32) -> u8 {
        self.shown_as[LEAST_PIXELS.iter().filter(|least| pixels_per_metre * self.size < **least).count()]
    }

    /// The finest and the coarsest of those who stand in this box.
    pub(super) fn levels_in(&self, feet: &Bounds) -> [u8; 2] {
        let farthest = |eye: Vec3| Vec3::select(eye.cmplt(feet.min.midpoint(feet.max)), feet.max, feet.min);
        let most = self.pixels_per_metre(|eye| feet.nearest(eye)) * (1.0 + SCATTER + HYSTERESIS * 2.0);
        [most, self.pixels_per_metre(farthest)].map(|pixels| self.level_for(pixels))
    }

    pub(super) fn reaches_impostors(&self, feet: &Bounds) -> bool {
        usize::from(Detail { shown_as: std::array::from_fn(|level| level as u8), ..*self }.levels_in(feet)[1])
            == IMPOSTOR
    }

    #[inline]
    pub(super) fn level_of(&self, motion: &Motion, look: &Look) -> u8 {
        let scatter = 1.0 + (scramble(motion.id.0) >> 24) as f32 * (SCATTER / 256.0);
        let pixels = self.pixels_per_metre(|_| motion.feet) * scatter * motion.size();
        look.level.max(self.level_for(pixels * (1.0 + HYSTERESIS))).min(self.level_for(pixels))
    }
}
