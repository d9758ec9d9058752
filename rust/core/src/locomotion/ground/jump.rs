//! The way across a navigation link: an arc, or a walk where the ground goes on.

use crate::base::math::flat_distance;
use crate::locomotion::intent::Leap;
use crate::world::nav::NavWorld;
use crate::world::nav::jumps::JumpArc;
use crate::world::nav::obstacles::Access;
use crate::world::rays::Rays;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// In metres a second, so that every jump ends.
const LEAST_SPEED: f32 = 0.5;
/// A body more than this many metres from its arc has been moved by the game.
const ON_ARC_DISTANCE: f32 = 0.5;
/// The metres of an arc's height for each metre of its length, and for each of its rise or drop.
const HEIGHT_PER_LENGTH: f32 = 0.15;
const HEIGHT_PER_RISE: f32 = 0.5;
/// The share of an arc that one tick may cover.
const LONGEST_ADVANCE: f32 = 0.25;
/// How many times an advance is shortened to fit the body's speed.
const REFINEMENTS: u32 = 3;
/// A link is level if it rises by no more than a step, in metres, or than this share of its length.
const STEP_HEIGHT: f32 = 0.3;
const LEVEL_SLOPE: f32 = 0.1;
/// The ground under it is looked for this far up and down, at this spacing, in metres, but in no more places.
const GROUND_REACH: f32 = 0.6;
const GROUND_SPACING: f32 = 0.4;
const MOST_GROUND_RAYS: u32 = 32;

/// A jump that was found goes forward at this many times the body's speed, or at this many metres a second.
const LEAP_RATIO: f32 = 1.3;
const LEAST_LEAP_SPEED: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Course {
    /// A placed link whose ground has not been looked at.
    Unsurveyed,
    Walked,
    Leapt,
    /// A jump that was found between these ends, and has to be checked before the body leaves the ground.
    Unconfirmed([Vec3; 2]),
    /// The body first steps to where the arc starts.
    Found(JumpArc),
    /// An attack.
    Pounced(Leap),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Jump {
    from: Vec3,
    to: Vec3,
    speed: f32,
    progress: f32,
    advances: u8,
    /// The game crosses it, and says when it is done.
    pub is_handed_over: bool,
    course: Course,
}

impl Jump {
    pub fn new(from: Vec3, to: Vec3, speed: f32) -> Self {
        Self {
            from,
            to,
            speed: speed.max(LEAST_SPEED),
            progress: 0.0,
            advances: 0,
            is_handed_over: false,
            course: Course::Unsurveyed,
        }
    }

    /// For one that was found. [`Self::confirm`] must come before it advances.
    pub fn found(feet: Vec3, ends: [Vec3; 2], speed: f32) -> Self {
        Self { course: Course::Unconfirmed(ends), ..Self::new(feet, ends[1], speed) }
    }

    pub fn leap(feet: Vec3, leap: Leap) -> Self {
        Self { course: Course::Pounced(leap), ..Self::new(feet, leap.to, 0.0) }
    }

    pub fn needs_survey(&self) -> bool {
        self.course == Course::Unsurveyed
    }

    pub fn needs_confirming(&self) -> bool {
        matches!(self.course, Course::Unconfirmed(_))
    }

    /// False if it must be called off.
    pub fn confirm(&mut self, access: Access, nav: &mut NavWorld, rays: &mut dyn Rays) -> bool {
        let Course::Unconfirmed(ends) = self.course else { return true };
        nav.confirm_jump(ends, access, rays)
            .map(|arc| (self.course, self.to) = (Course::Found(arc), arc.to))
            .is_some()
    }

    /// The seconds of the step to the start of an arc, and of the whole jump.
    fn times(&self, arc: &JumpArc) -> (f32, f32) {
        let step = self.from.distance(arc.from) / self.speed;
        (step, step + arc.duration((self.speed * LEAP_RATIO).max(LEAST_LEAP_SPEED)))
    }

    /// About how many seconds it takes. `None` unless the body leaves the ground.
    pub fn duration(&self) -> Option<f32> {
        match &self.course {
            Course::Found(arc) => Some(self.times(arc).1),
            Course::Pounced(leap) => Some(leap.duration),
            Course::Leapt if !self.is_handed_over => {
                let top = self.point(0.5);
                Some((self.from.distance(top) + top.distance(self.to)) / self.speed)
            }
            _ => None,
        }
    }

    /// Whether it has advanced just once.
    pub fn is_starting(&self) -> bool {
        self.advances == 1
    }

    /// It is walked, at `pace`, if it is level, nothing stands in it, and the ground has no gap.
    pub fn survey(&mut self, pace: f32, mask: u32, rays: &mut dyn Rays) {
        let (from, to, up) = (self.from, self.to, Vec3::Y * GROUND_REACH);
        let length = flat_distance(from, to);
        let is_level = (to.y - from.y).abs() <= STEP_HEIGHT.max(length * LEVEL_SLOPE);
        let is_walked = is_level && rays.is_clear(from + up, to + up, mask) && {
            let count = ((length / GROUND_SPACING) as u32 + 1).min(MOST_GROUND_RAYS);
            let mut places = (0..=count).map(|index| from.lerp(to, index as f32 / count as f32));
            places.all(|at| !rays.is_clear(at + up, at - up, mask))
        };
        self.course = if is_walked { Course::Walked } else { Course::Leapt };
        if is_walked && pace > 0.0 {
            self.speed = pace.max(LEAST_SPEED);
        }
    }

    pub fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3) {
        (self.from, self.to) = (carried(self.from), carried(self.to));
        match &mut self.course {
            Course::Unconfirmed(ends) => *ends = ends.map(carried),
            Course::Found(arc) => (arc.from, arc.to) = (carried(arc.from), self.to),
            Course::Pounced(leap) => leap.to = self.to,
            _ => {}
        }
    }

    pub fn ends(&self) -> [Vec3; 2] {
        [self.from, self.to]
    }

    /// Whether the body is where the last advance put it.
    pub fn is_at(&self, feet: Vec3) -> bool {
        self.point(self.progress).distance(feet) < ON_ARC_DISTANCE
    }

    pub fn has_landed(&self) -> bool {
        self.progress >= 1.0
    }

    fn point(&self, progress: f32) -> Vec3 {
        match &self.course {
            Course::Walked => return self.from.lerp(self.to, progress),
            Course::Pounced(leap) => return leap.point(self.from, progress),
            Course::Found(arc) => {
                let (step, whole) = self.times(arc);
                let time = progress * whole;
                return if time < step {
                    self.from.lerp(arc.from, time / step)
                } else {
                    arc.point((time - step) / (whole - step))
                };
            }
            _ => {}
        }
        // High enough to clear the lip of a ledge, going up or down.
        let height = HEIGHT_PER_LENGTH * flat_distance(self.from, self.to)
            + HEIGHT_PER_RISE * (self.to.y - self.from.y).abs();
        self.from.lerp(self.to, progress) + Vec3::Y * (4.0 * height * progress * (1.0 - progress))
    }

    /// A placed link is crossed no faster than the body could run.
    pub fn advance(&mut self, delta: f32) -> Vec3 {
        self.advances = self.advances.saturating_add(1);
        if matches!(self.course, Course::Found(_) | Course::Pounced(_)) {
            self.progress = (self.progress + delta / self.duration().unwrap_or(delta)).min(1.0);
            return self.point(self.progress);
        }
        let (start, allowed) = (self.point(self.progress), self.speed * delta);
        let mut advance = (1.0 - self.progress).min(LONGEST_ADVANCE);
        for _ in 0..REFINEMENTS {
            advance *= (allowed / self.point(self.progress + advance).distance(start).max(1e-6)).min(1.0);
        }
        self.progress = if self.progress + advance > 0.9999 { 1.0 } else { self.progress + advance };
        self.point(self.progress)
    }
}
