//! The one place that turns an intent into a step.

use super::follower::{Follower, Lead};
use super::jump::Jump;
use super::steering::{DesiredVelocity, Steering};
use super::stride::{Stride, turned};
use super::stuck::{StuckWatch, Verdict};
use crate::body::Body;
use crate::config::Motion;
use crate::locomotion::intent::{Gait, Go, Intent};
use crate::locomotion::step::{Footing, Progress, Step, Trip};
use crate::locomotion::surroundings::Surroundings;
use crate::math::flat;
use crate::nav::mesh::{NONE, NavPoint};
use crate::nav::path::Waypoint;
use crate::nav::{NavView, NavWorld};
use crate::spatial::Member;
use glam::{Vec2, Vec3};

/// How often the crowd is looked at, by those who move and by those at rest. In seconds.
const STEER_INTERVAL: f32 = 0.083;
const RESTING_STEER_INTERVAL: f32 = 0.25;
/// A change of course blends in over this many seconds.
const STEER_SMOOTHING_TIME: f32 = 0.08;
/// How far the floor must go on for a detour to be taken, in metres.
const FEELER: f32 = 0.3;
/// A body further than this from its spot, flat or in height, is looked up afresh. In metres.
const ASTRAY: Vec2 = Vec2::new(0.35, 1.2);
/// A place that others stand on counts as reached from this near, in metres.
const CROWDED_ARRIVAL: f32 = 3.0;
/// All that is expected of a body that the game moves, since its animation may be slow. In metres a second.
const LEAST_GAME_SPEED: f32 = 0.5;
/// A move of more than 2 m in one tick is a teleport. In square metres.
const TELEPORT_DISTANCE_SQUARED: f32 = 4.0;
/// After a change of floor, walkers plan again within this many seconds.
const REPLAN_SPREAD_TIME: f32 = 0.3;
/// A body that has snagged plans again after this many seconds.
const SNAG_REPLAN_TIME: f32 = 0.3;
/// A change of course is made at once if it is below this squared share of the speed.
const SLIGHT_STEER_SQUARED: f32 = 0.01;
/// It faces the way that it goes above this squared share of its speed.
const FACING_PACE_SQUARED: f32 = 0.1;
/// A landing allows for a navmesh that floats up to this high above the ground, in metres.
const MOST_MESH_LIFT: f32 = 1.0;

pub struct Walker {
    pub(crate) spot: NavPoint,
    /// The floor's version and the layers that `spot` is valid for.
    located_for: (u32, u32),
    last_feet: Vec3,
    follower: Follower,
    steering: Steering,
    steer_factor: Vec2,
    since_steering: f32,
    stuck: StuckWatch,
    jump: Option<Box<Jump>>,
    trip: Trip,
    /// From 0 to 1. Spreads the periodic work of many walkers over ticks.
    phase: f32,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            spot: NavPoint { triangle: NONE, at: Vec3::ZERO },
            located_for: (u32::MAX, 0),
            last_feet: Vec3::NAN,
            follower: Follower::default(),
            steering: Steering::default(),
            steer_factor: Vec2::X,
            since_steering: 0.0,
            stuck: StuckWatch::default(),
            jump: None,
            trip: Trip::default(),
            phase: 0.0,
        }
    }
}

impl Walker {
    pub(crate) fn set_phase(&mut self, phase: f32) {
        (self.phase, self.since_steering) = (phase, phase * RESTING_STEER_INTERVAL);
    }

    pub fn phase(&self) -> f32 {
        self.phase
    }

    /// Forgets its path, for a body that has been put somewhere else.
    pub fn restart(&mut self) {
        let phase = std::mem::take(self).phase;
        self.set_phase(phase);
    }

    /// Where its feet took off and will come down, while it is crossing a link.
    pub fn link(&self) -> Option<[Vec3; 2]> {
        self.jump.as_ref().map(|jump| jump.ends())
    }

    /// False if it is not on a link.
    pub fn hand_over_link(&mut self) -> bool {
        self.jump.as_mut().map(|jump| jump.is_handed_over = true).is_some()
    }

    /// It goes on from wherever the game has put it. False if no link was handed over.
    pub fn take_back_link(&mut self) -> bool {
        let was_handed_over = self.jump.as_ref().is_some_and(|jump| jump.is_handed_over);
        if was_handed_over {
            self.restart();
        }
        was_handed_over
    }

    pub fn trip(&self) -> Trip {
        self.trip
    }

    pub fn route(&self) -> &[Waypoint] {
        self.follower.path().ahead()
    }

    /// Brings the spot up to date with wherever physics or the game has put the body.
    pub(crate) fn find_footing(&mut self, body: &Body, nav: &NavView) -> NavPoint {
        let feet = body.feet();
        let moved = (feet - std::mem::replace(&mut self.last_feet, feet)).length_squared();
        if moved > TELEPORT_DISTANCE_SQUARED
            && !self.jump.as_ref().is_some_and(|jump| jump.is_handed_over || jump.is_at(feet))
        {
            self.jump = None;
            self.follower.plan_again_in(0.0);
        }
        if self.located_for != (nav.version, body.layers) {
            self.located_for = (nav.version, body.layers);
            self.spot = nav.locate(feet, body.layers);
            self.follower.plan_again_in(self.phase * REPLAN_SPREAD_TIME);
        } else if let Some(mesh) = nav.mesh_under(self.spot) {
            if moved == 0.0 || self.jump.is_some() {
                return self.spot;
            }
            if flat(feet - self.spot.at).length_squared() > 1e-6 {
                self.spot = mesh.slide(self.spot, flat(feet - self.spot.at), body.layers);
            }
            let gap = feet - self.spot.at;
            if flat(gap).length_squared() > ASTRAY.x * ASTRAY.x || gap.y.abs() > ASTRAY.y {
                self.spot = nav.locate(feet, body.layers);
            }
        } else {
            self.spot.at = feet;
        }
        self.spot
    }

    /// Whether [`Self::plan_path`] must come before this tick's step.
    #[inline]
    pub(crate) fn needs_path(&mut self, body: &Body, intent: &Intent, delta: f32, nav: &NavView) -> bool {
        let Go::To(goal) = &intent.go else { return false };
        self.jump.is_none() && self.follower.needs_path(goal, self.spot, body.layers, delta, nav)
    }

    pub(crate) fn plan_path(&mut self, body: &Body, intent: &Intent, nav: &mut NavWorld) {
        if let Go::To(goal) = &intent.go {
            self.follower.plan(goal, self.spot, body.layers, nav);
        }
    }

    /// The step, and the place in the crowd that it leads to.
    pub(crate) fn step(
        &mut self,
        body: &Body,
        intent: &Intent,
        motion: &Motion,
        around: &Surroundings,
    ) -> (Step, Option<Member>) {
        let delta = around.delta;
        self.since_steering += delta;
        let at_rest = self.trip.progress != Progress::Moving && self.steering.push == Vec2::ZERO;
        let interval = if at_rest { RESTING_STEER_INTERVAL } else { STEER_INTERVAL };
        let steering_is_due = self.since_steering >= interval;

        let was_under_way =
            matches!(self.trip.progress, Progress::Moving | Progress::Queueing | Progress::Stuck);
        if let Some(step) = self.fly(body, motion, around) {
            return (step, None);
        }
        let (desired, stride) = self.desired_velocity(body, intent, motion, steering_is_due, around);
        let mut me = self.as_member(body, intent, stride);
        let moving = desired.direction != Vec2::ZERO;
        if !(motion.keeps_spacing && intent.takes_room) || intent.gait == Gait::Shoved {
            self.steering = Steering::default();
        } else if steering_is_due || moving && !self.steering.has_looked_along(desired.direction) {
            let is_open = |way: Vec2| around.nav.has_floor_along(self.spot, way * FEELER, body.layers);
            self.steering.update(&me, motion.spacing, &desired, self.since_steering, around.crowd, is_open);
        }
        if steering_is_due {
            self.since_steering %= interval;
        }
        self.steer_factor = match self.steering.factor {
            factor if !was_under_way || factor.distance_squared(self.steer_factor) < SLIGHT_STEER_SQUARED => {
                factor
            }
            factor => self.steer_factor.lerp(factor, (delta / STEER_SMOOTHING_TIME).min(1.0)),
        };
        let factor = self.stuck.sidestep().unwrap_or(self.steer_factor);
        let walk = factor.rotate(desired.direction) * desired.speed.min(stride.distance / delta);
        let became_stuck = self.judge_progress(body, intent, walk, me.remaining, delta);

        let velocity = (walk + self.steering.push)
            .clamp_length_max(intent.speed.max(motion.walk_speed * f32::from(!moving)));
        let is_on_path =
            self.steer_factor == Vec2::X && self.steering.push == Vec2::ZERO && stride.distance < f32::MAX;
        let (feet, footing) = stride.advance(&mut self.spot, body, velocity * delta, is_on_path, around);
        me.velocity = flat(feet - body.origin) / delta;
        me.at = flat(feet);

        let facing = match intent.face_at_rest {
            _ if intent.gait == Gait::Forwards
                && walk.length_squared() > desired.speed * desired.speed * FACING_PACE_SQUARED =>
            {
                walk
            }
            Some(point) => flat(point - body.origin),
            None => Vec2::ZERO,
        };
        let step = Step {
            velocity: me.velocity,
            feet,
            yaw: turned(body.yaw, facing, motion, delta),
            footing,
            may_climb: footing != Footing::Unknown && intent.gait != Gait::Shoved,
            became_stuck,
            reached_link: self.jump.is_some(),
        };
        (step, intent.takes_room.then_some(me))
    }

    /// Which way the body would go if it were alone.
    fn desired_velocity(
        &mut self,
        body: &Body,
        intent: &Intent,
        motion: &Motion,
        thoroughly: bool,
        around: &Surroundings,
    ) -> (DesiredVelocity, Stride) {
        let mut desired = DesiredVelocity {
            direction: Vec2::ZERO,
            speed: intent.speed,
            goal: Vec2::ZERO,
            on_last_leg: false,
        };
        let mut stride = Stride { distance: 0.0, height: self.spot.at.y };
        match intent.go {
            Go::Nowhere => {
                self.follower.stop();
                self.trip.progress = Progress::Resting;
            }
            Go::Along(direction) => {
                self.follower.stop();
                (desired.direction, stride.distance, self.trip.progress) =
                    (direction, f32::MAX, Progress::Moving);
                desired.goal = flat(body.origin);
            }
            Go::To(goal) => {
                if goal.target().is_none() && goal.at != self.trip.goal {
                    self.stuck = StuckWatch::default();
                }

                let step = intent.speed * around.delta;
                self.trip = Trip { goal: goal.at, progress: Progress::Moving };
                desired.goal = flat(goal.at);
                match self.follower.lead(&goal, self.spot, body.layers, step, thoroughly, around.nav) {
                    Lead::Stop(progress) => self.trip.progress = progress,
                    Lead::Walk { direction, distance, height, on_last_leg } => {
                        (desired.direction, desired.on_last_leg) = (direction, on_last_leg);
                        stride = Stride { distance, height };
                    }
                    Lead::Jump(landing) => {
                        let lift = (self.spot.at.y - body.feet().y).clamp(0.0, MOST_MESH_LIFT);
                        let speed = intent.speed.max(motion.run_speed);
                        self.jump = Some(Box::new(Jump::new(body.feet(), landing - Vec3::Y * lift, speed)));
                        self.trip.progress = Progress::CrossingLink;
                    }
                }
            }
        }
        (desired, stride)
    }

    fn as_member(&self, body: &Body, intent: &Intent, stride: Stride) -> Member {
        let target = match intent.go {
            Go::To(goal) => goal.target(),
            _ => None,
        };
        Member {
            id: body.id,
            at: flat(body.origin),
            velocity: Vec2::ZERO,
            feet_height: body.feet().y,
            height: body.shape.height,
            radius: body.shape.radius,
            remaining: self.follower.remaining(stride.distance),
            target,
            holds_ground: intent.holds_ground,
            quirk: (self.phase * 256.0) as u8,
        }
    }

    /// A jump cannot be called off, or the body would drop into the gap.
    fn fly(&mut self, body: &Body, motion: &Motion, around: &Surroundings) -> Option<Step> {
        let jump = self.jump.as_mut()?;
        let (feet, footing) = if jump.is_handed_over {
            (body.feet(), Footing::HandedOver)
        } else {
            (jump.advance(around.delta), Footing::InAir)
        };
        if jump.has_landed() {
            self.jump = None;
            self.spot = around.nav.locate(feet, body.layers);
        }
        let velocity = flat(feet - body.origin) / around.delta;
        let yaw = turned(body.yaw, velocity, motion, around.delta);
        Some(Step {
            velocity,
            feet,
            yaw,
            footing,
            may_climb: false,
            became_stuck: false,
            reached_link: false,
        })
    }

    /// Returns whether the body has just become stuck.
    fn judge_progress(
        &mut self,
        body: &Body,
        intent: &Intent,
        walk: Vec2,
        remaining: f32,
        delta: f32,
    ) -> bool {
        let Go::To(goal) = intent.go else {
            self.stuck = StuckWatch::default();
            return false;
        };
        let unhindered = self.steering.factor == Vec2::X && self.steering.push == Vec2::ZERO;
        let expected = walk.length().min(if body.is_game_driven { LEAST_GAME_SPEED } else { f32::MAX });
        let verdict = self.stuck.update(flat(body.origin), if unhindered { expected } else { 0.0 }, delta);
        if verdict == Verdict::Snagged {
            self.follower.plan_again_in(SNAG_REPLAN_TIME);
        }
        if self.trip.progress == Progress::Moving {
            let place_is_taken = goal.target().is_none() && !unhindered && remaining <= CROWDED_ARRIVAL;
            self.trip.progress = match self.steering.factor {
                _ if self.stuck.is_stuck() => Progress::Stuck,
                _ if place_is_taken && self.steering.has_waited() => Progress::Arrived,
                Vec2::ZERO => Progress::Queueing,
                _ => Progress::Moving,
            };
        }
        verdict == Verdict::BecameStuck
    }
}
