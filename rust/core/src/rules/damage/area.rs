//! Whom a moving shape touches, and when it may hit them again. Each body is an upright cylinder.

use crate::base::body::Shape;
use crate::base::math::{Bounds, at_height, flat};
use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

/// A sweep goes on in steps of at least this many metres, and gives up after so many.
const LEAST_STEP: f32 = 0.02;
const MOST_STEPS: u32 = 96;
/// The nearest points of a tilted shape and a body are found by going back and forth so often.
const TILTED_ROUNDS: u32 = 12;
/// Rounding must not hold a hit back for one more tick. In seconds.
const TIME_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AreaShape {
    /// Half of each side.
    Box(Vec3),
    /// Its radius, and half of its height.
    Cylinder(f32, f32),
    /// Its radius, and half of the line in its middle. A sphere has no such line.
    Capsule(f32, f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AreaPart {
    pub shape: AreaShape,
    pub centre: Vec3,
    pub turn: Quat,
}

impl AreaPart {
    /// Half of each side of its own box.
    fn half_size(&self) -> Vec3 {
        match self.shape {
            AreaShape::Box(half) => half,
            AreaShape::Cylinder(radius, half) => Vec3::new(radius, half, radius),
            AreaShape::Capsule(radius, half) => Vec3::new(radius, half + radius, radius),
        }
    }

    pub fn is_sound(&self) -> bool {
        self.half_size().is_finite() && self.half_size().min_element() >= 0.0 && self.turn.is_finite()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let half = match self.shape {
            AreaShape::Capsule(radius, half) => (self.turn * Vec3::Y * half).abs() + radius,
            _ => glam::Mat3::from_quat(self.turn).abs() * self.half_size(),
        };
        Bounds { min: self.centre - half, max: self.centre + half }
    }

    /// Of a capsule, only the line counts.
    fn nearest(&self, point: Vec3) -> Vec3 {
        let local = self.turn.inverse() * (point - self.centre);
        let nearest = match self.shape {
            AreaShape::Box(half) => local.clamp(-half, half),
            AreaShape::Cylinder(radius, half) => {
                at_height(flat(local).clamp_length_max(radius), local.y.clamp(-half, half))
            }
            AreaShape::Capsule(_, half) => Vec3::Y * local.y.clamp(-half, half),
        };
        self.centre + self.turn * nearest
    }

    /// The distance to a body. It is 0 or less if they touch.
    #[inline]
    pub fn gap(&self, feet: Vec3, body: &Shape) -> f32 {
        let on_axis = |point: Vec3| feet.with_y(point.y.clamp(feet.y, feet.y + body.height));
        let to_body = |point: Vec3| {
            let (beside, above) =
                ((flat(point - feet).length() - body.radius).max(0.0), point.y - on_axis(point).y);
            (beside * beside + above * above).sqrt()
        };
        let (rounds, padding) = match self.shape {
            AreaShape::Capsule(radius, 0.0) => return to_body(self.centre) - radius,
            shape => (
                if self.turn.x.abs() + self.turn.z.abs() < 1e-4 { 1 } else { TILTED_ROUNDS },
                if let AreaShape::Capsule(radius, _) = shape { radius } else { 1e-4 },
            ),
        };
        to_body((0..rounds).fold(self.centre, |point, _| self.nearest(on_axis(point)))) - padding
    }
}

/// The way of one part in one tick.
#[derive(Clone, Copy)]
pub struct Sweep {
    from: AreaPart,
    to: AreaPart,
    /// No point of it goes further.
    length: f32,
}

impl Sweep {
    pub fn new(from: AreaPart, to: AreaPart) -> Self {
        let is_round = matches!(to.shape, AreaShape::Capsule(_, 0.0)) || from.turn == to.turn;
        let swing = if is_round { 0.0 } else { from.turn.angle_between(to.turn) * to.half_size().length() };
        Self {
            from: AreaPart { shape: to.shape, ..from },
            to,
            length: from.centre.distance(to.centre) + swing,
        }
    }

    pub fn bounds(&self) -> Bounds {
        let bulge = (self.length - self.from.centre.distance(self.to.centre)) * 0.5;
        if self.length == 0.0 {
            self.to.bounds()
        } else {
            self.from.bounds().union(self.to.bounds()).grown(Vec3::splat(bulge))
        }
    }

    /// The share of its way at which it first touches a body.
    #[inline]
    pub fn entry(&self, feet: Vec3, body: &Shape) -> Option<f32> {
        let (mut share, mut part) = (0.0, self.from);
        for _ in 0..MOST_STEPS {
            let gap = part.gap(feet, body);
            if gap <= 0.0 {
                return Some(share);
            }
            (share < 1.0 && gap <= self.length * (1.0 - share) + LEAST_STEP).then_some(())?;
            share = (share + gap.max(LEAST_STEP) / self.length).min(1.0);
            part.centre = self.from.centre.lerp(self.to.centre, share);
            if self.from.turn != self.to.turn {
                part.turn = self.from.turn.lerp(self.to.turn, share);
            }
        }
        None
    }
}

/// Whom an area has to leave alone for now, by numbers that are never used again.
#[derive(Default)]
pub struct HitLog {
    clock: f64,
    free_at: FxHashMap<u64, f64>,
    /// It is tidied whenever it has doubled.
    tidy_length: usize,
}

impl HitLog {
    pub fn advance(&mut self, delta: f32) {
        self.clock += f64::from(delta);
    }

    #[inline]
    pub(crate) fn spares(&self, victim: u64) -> bool {
        self.free_at.get(&victim).is_some_and(|time| *time > self.clock + TIME_TOLERANCE)
    }

    pub(crate) fn spare(&mut self, victim: u64, seconds: f32) {
        self.free_at.insert(victim, self.clock + f64::from(seconds));
    }

    pub(crate) fn tidy(&mut self, exists: impl Fn(u64) -> bool) {
        if self.free_at.len() > self.tidy_length * 2 + 16 {
            self.free_at.retain(|victim, time| *time > self.clock && (time.is_finite() || exists(*victim)));
            self.tidy_length = self.free_at.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    /// Whether any of a fine grid of a body's points is within `margin` of the part, anywhere on its way.
    fn brute_force(from: AreaPart, to: AreaPart, feet: Vec3, body: &Shape, margin: f32) -> bool {
        let padding = if let AreaShape::Capsule(radius, _) = to.shape { radius } else { 0.0 };
        (0..=60).map(|step| step as f32 / 60.0).any(|share| {
            let part = AreaPart {
                centre: from.centre.lerp(to.centre, share),
                turn: from.turn.lerp(to.turn, share),
                ..to
            };
            (0..=12).flat_map(|level| (0..25).map(move |side| (level, side))).any(|(level, side)| {
                let aside = glam::Vec2::from_angle(side as f32 * 0.2618) * body.radius * f32::from(side < 24);
                let point = feet + at_height(aside, body.height * level as f32 / 12.0);
                part.nearest(point).distance(point) <= padding + margin
            })
        })
    }

    #[test]
    fn a_sweep_agrees_with_brute_force() {
        let (random, body, mut hits) = (&mut Random::new(1), Shape::round(0.4, 1.8), 0);
        for case in 0..300 {
            let mut size = || random.between(0.15, 1.2);
            let shapes = [
                AreaShape::Box(Vec3::new(size(), size(), size())),
                AreaShape::Cylinder(size(), size()),
                AreaShape::Capsule(size() * 0.5, size()),
                AreaShape::Capsule(size(), 0.0),
            ];
            let tilt = Quat::from_rotation_x(if case % 3 == 0 { random.between(0.0, 1.6) } else { 0.0 });
            let [from, to] = [(); 2].map(|()| AreaPart {
                shape: shapes[case % 4],
                centre: at_height(random.in_ring(0.5, 3.5), random.between(0.0, 1.8)),
                turn: Quat::from_rotation_y(random.between(0.0, 1.0)) * tilt,
            });
            let is_hit = Sweep::new(from, to).entry(Vec3::ZERO, &body).is_some();
            let margin = if is_hit { 0.12 } else { 1e-3 };
            let thinner = if is_hit { body } else { Shape::round(0.34, 1.7) };
            assert_eq!(
                brute_force(from, to, Vec3::Y * 0.05 * f32::from(!is_hit), &thinner, margin),
                is_hit,
                "{from:?} {to:?}"
            );
            hits += usize::from(is_hit);
        }
        assert!((75..225).contains(&hits), "{hits}");
    }
}
