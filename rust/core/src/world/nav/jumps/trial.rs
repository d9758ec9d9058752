//! Tries one jump against the real level.

use super::arc::JumpArc;
use super::jumper::Jumper;
use crate::base::math::flat_distance;
use crate::world::rays::Rays;
use glam::Vec3;

// All in metres.
/// The ground is looked for this far above and below the navmesh.
const GROUND_REACH: (f32, f32) = (0.3, 1.0);
/// Nothing lower counts as a ledge or a hurdle.
const STEP: f32 = 0.2;
/// What is measured may pass a setting by this much.
const SLACK: f32 = 0.06;
/// A wall may be this thick, and a ledge lean back this far, however short its jumps are.
pub(super) const LEAST_SPAN: f32 = 0.6;
/// The ground is followed to its edge in steps of this length, which rise or fall by no more than this.
const PACE: (f32, f32) = (0.2, 0.25);
const MOST_PACES: u32 = 20;
const HALVINGS: u32 = 2;
/// The top of a hurdle is looked for at no more heights.
const MOST_LEVELS: f32 = 8.0;
/// The feet pass this far above what is in the way, and more by this share of a gap. Under a ceiling, this far.
const CLEARANCE: (f32, f32) = (0.35, 0.06);
const LOW_CLEARANCE: f32 = 0.1;
/// The balls that stand for the body have this share of its radius, and start this far above its feet.
const BALL_SHARE: f32 = 0.85;
const BALL_LIFT: f32 = 0.12;
/// They are placed at most this many of their radii apart, and looked at in this many places.
const BALL_SPACING: f32 = 1.3;
const MOST_SAMPLES: f32 = 4096.0;

pub(super) struct Trial<'a> {
    pub jumper: Jumper,
    pub rays: &'a mut dyn Rays,
    /// The questions that it has asked of physics.
    pub cost: u32,
}

impl Trial<'_> {
    /// For two points of the navmesh: the flight there and the flight back, where it can make them.
    pub fn flights(&mut self, ends: [Vec3; 2]) -> [Option<JumpArc>; 2] {
        let mut find = || {
            let [start, end] = [self.ground(ends[0], GROUND_REACH)?, self.ground(ends[1], GROUND_REACH)?];
            if start.y >= end.y {
                self.flights_from_above(start, end)
            } else {
                self.flights_from_above(end, start).map(|[down, up]| [up, down])
            }
        };
        find().unwrap_or_default()
    }

    fn flights_from_above(&mut self, upper: Vec3, lower: Vec3) -> Option<[Option<JumpArc>; 2]> {
        let (jumper, drop) = (self.jumper, upper.y - lower.y);
        (drop <= jumper.drop.max(STEP) + SLACK).then_some(())?;
        let peak = self.hurdle(upper, lower)?;
        let length = flat_distance(upper, lower);
        let gap = length - self.ground_towards(upper, lower) - self.ground_towards(lower, upper);
        let is_level = peak == 0.0 && drop <= STEP;
        let span = if is_level { jumper.distance } else { jumper.distance.max(LEAST_SPAN) };
        // Level ground that goes on was left off the navmesh on purpose.
        (gap <= span + SLACK && (!is_level || gap > SLACK)).then_some(())?;
        let clearances = [CLEARANCE.0 + CLEARANCE.1 * gap.max(0.0), LOW_CLEARANCE];
        let arcs =
            clearances.map(|clearance| JumpArc { from: upper, to: lower, apex: peak + clearance, peak });
        let down = arcs.into_iter().find(|arc| self.is_free(arc))?;
        Some([Some(down), (drop + peak <= jumper.rise.max(STEP) + SLACK).then(|| down.reversed())])
    }

    fn hit(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.cost += 1;
        self.rays.obstacle(from, to, self.jumper.mask)
    }

    fn ground(&mut self, at: Vec3, (above, below): (f32, f32)) -> Option<Vec3> {
        // A ray that starts inside something ends where it starts.
        self.hit(at + Vec3::Y * above, at - Vec3::Y * below).filter(|ground| ground.y < at.y + above - 0.01)
    }

    /// How high above `upper` the way is open, which is 0 if nothing stands in it. `None` if that is too high.
    fn hurdle(&mut self, upper: Vec3, lower: Vec3) -> Option<f32> {
        let room = (self.jumper.rise - STEP).max(0.0);
        let levels = (room / STEP).ceil().min(MOST_LEVELS);
        let heights = (0..=levels as u32).map(|level| STEP + room * level as f32 / levels.max(1.0));
        let level = heights.enumerate().find(|(_, height)| {
            let from = upper + Vec3::Y * (height + SLACK * 0.5);
            self.hit(from, lower.with_y(from.y)).is_none()
        })?;
        Some(if level.0 == 0 { 0.0 } else { level.1 })
    }

    /// For how many metres the ground goes on from one end towards the other.
    fn ground_towards(&mut self, start: Vec3, end: Vec3) -> f32 {
        let (mut at, mut pace) = (start, PACE.0);
        for _ in 0..MOST_PACES + HALVINGS {
            let next = at.move_towards(end.with_y(at.y), pace);
            let ground = self.ground(next, (PACE.1, PACE.1));
            at = ground.unwrap_or(at);
            if ground.is_none() || pace < PACE.0 {
                pace *= 0.5;
            }
            if pace < PACE.0 / (1 << HALVINGS) as f32 || flat_distance(at, end) < 0.01 {
                break;
            }
        }
        // The edge is somewhere within the last pace that was tried.
        flat_distance(start, at) + pace
    }

    fn is_free(&mut self, arc: &JumpArc) -> bool {
        let Jumper { radius, height, mask, .. } = self.jumper;
        let radius = (radius * BALL_SHARE).min(height * 0.4);
        let (low, high) = (radius + BALL_LIFT, (height - radius - SLACK).max(radius + BALL_LIFT));
        let (spacing, samples) =
            (radius * BALL_SPACING, (arc.length() / radius * 4.0).ceil().min(MOST_SAMPLES));
        let balls = ((high - low) / (spacing * 1.2)).ceil();
        let mut last = Vec3::INFINITY;
        (0..=samples as u32).all(|sample| {
            let feet = arc.point(sample as f32 / samples);
            if feet.distance(last) < spacing * 0.75 {
                return true;
            }
            last = feet;
            (0..=balls as u32).all(|ball| {
                self.cost += 1;
                self.rays.is_ball_free(
                    feet + Vec3::Y * (low + (high - low) * ball as f32 / balls.max(1.0)),
                    radius,
                    mask,
                )
            })
        })
    }
}
