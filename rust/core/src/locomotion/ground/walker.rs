//! The one place that turns an intent into a step.

use super::feeler::Feeler;
use super::follower::{Follower, Lead};
use super::foothold::{Change, Foothold};
use super::jump::Jump;
use super::steering::{DesiredVelocity, Obstacles, Steering};
use super::stride::Stride;
use super::stuck::{StuckWatch, Verdict};
use crate::body::Body;
use crate::config::Motion;
use crate::ids::ActorId;
use crate::locomotion::intent::{Gait, Go, Goal, Intent};
use crate::locomotion::step::turned;
use crate::locomotion::step::{Footing, Progress, Step, Trip};
use crate::locomotion::surroundings::Surroundings;
use crate::math::{at_height, flat};
use crate::nav::mesh::{GroundMotion, NavMesh, NavPoint};
use crate::nav::obstacles::{Access, Door, MovingObstacle, ObstacleId};
use crate::nav::path::Waypoint;
use crate::nav::{NavView, NavWorld};
use crate::perception::Rays;
use crate::spatial::Member;
use glam::{Vec2, Vec3};

/// How often the crowd is looked at, by those who move and by those at rest. In seconds.
const STEER_INTERVAL: f32 = 0.083;
const RESTING_STEER_INTERVAL: f32 = 0.25;
/// A change of course blends in over this many seconds.
const STEER_SMOOTHING_TIME: f32 = 0.08;
/// A place that others stand on counts as reached from this near, in metres.
const CROWDED_ARRIVAL: f32 = 3.0;
/// All that is expected of a body that the game moves, since its animation may be slow. In metres a second.
const LEAST_GAME_SPEED: f32 = 0.5;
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
/// A step that the floor has turned by more than this sine has slid along a wall.
const SLIDE_SINE: f32 = 0.05;
/// It stops this far before the room that a shut door takes, in metres.
const DOOR_GAP: f32 = 0.15;
/// One who could break a door gives it this many seconds to open.
const DOOR_PATIENCE: f32 = 3.0;
/// A target has nothing under its feet if there is nothing this far below them and to each side, in metres.
const FOOTPRINT: f32 = 0.3;

/// The shut door that a walker is waiting at.
struct DoorAhead {
    id: ObstacleId,
    door: Door,
    direction: Vec2,
    waited: f32,
}

pub struct Walker {
    foothold: Foothold,
    feeler: Feeler,
    door: Option<Box<DoorAhead>>,
    follower: Follower,
    steering: Steering,
    steer_factor: Vec2,
    since_steering: f32,
    stuck: StuckWatch,
    jump: Option<Box<Jump>>,
    trip: Trip,
    /// From 0 to 1. Spreads the periodic work of many walkers over ticks.
    phase: f32,
    /// Root motion: it moves at this speed, whatever its brain asks for.
    pub animated_speed: Option<f32>,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            foothold: Foothold::default(),
            feeler: Feeler::default(),
            door: None,
            follower: Follower::default(),
            steering: Steering::default(),
            steer_factor: Vec2::X,
            since_steering: 0.0,
            stuck: StuckWatch::default(),
            jump: None,
            trip: Trip::default(),
            phase: 0.0,
            animated_speed: None,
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

    #[inline]
    pub(crate) fn spot(&self) -> NavPoint {
        self.foothold.spot
    }

    /// Makes its next step panic.
    #[cfg(test)]
    pub(crate) fn lose_triangle(&mut self) {
        self.foothold.spot.triangle = 1_000_000;
    }

    /// The triangle that it stands on.
    pub fn triangle(&self) -> u32 {
        self.foothold.spot.triangle
    }

    /// Whether the navmesh says that there is ground under these feet, or did until it was unloaded.
    pub fn is_supported(&self, feet: Vec3) -> bool {
        self.jump.is_none() && self.foothold.supports(feet)
    }

    /// The shut door that it is waiting at.
    #[inline]
    pub fn door(&self) -> Option<(ObstacleId, Door)> {
        self.door.as_ref().map(|ahead| (ahead.id, ahead.door))
    }

    /// Whom to attack, for a door that it cannot open or has waited at in vain.
    #[inline]
    pub(crate) fn door_to_break(&self, motion: &Motion) -> Option<ActorId> {
        let DoorAhead { door, waited, .. } = **self.door.as_ref().filter(|_| motion.breaks_doors)?;
        door.victim.filter(|_| door.is_locked || !motion.opens_doors || waited > DOOR_PATIENCE)
    }

    /// Catches up with wherever physics or the game has put the body, and with changes of the level.
    #[inline]
    pub(crate) fn find_footing(&mut self, body: &Body, access: Access, nav: &NavView) {
        let feet = body.feet();
        if self.foothold.is_teleport(feet)
            && !self.jump.as_ref().is_some_and(|jump| jump.is_handed_over || jump.is_at(feet))
        {
            self.jump = None;
            self.follower.plan_again_in(0.0);
        }
        let must_plan = match self.foothold.update(feet, access, self.jump.is_some(), nav) {
            Change::Nothing => return,
            Change::Edited(since) => {
                nav.mesh.as_ref().is_some_and(|mesh| self.follower.is_affected(mesh, since, self.spot()))
            }
            Change::Everything => true,
        };
        if must_plan {
            self.door = None;
            self.follower.plan_again_in(self.phase * REPLAN_SPREAD_TIME);
            self.feeler.feel_soon(false);
        }
    }

    /// Takes all that it remembers along with ground that has moved.
    pub(crate) fn carry(&mut self, mesh: &NavMesh, ground: &GroundMotion) {
        if let Some(carried) = ground.carry_on(mesh, self.triangle()) {
            let height = self.spot().at.y;
            self.stuck.carry(|point| flat(carried(at_height(point, height))));
            self.foothold.carry(carried);
        }
        let carried = |point| ground.carry(mesh, point);
        self.trip.goal = ground.carry(mesh, self.trip.goal);
        self.follower.carry(carried);
        self.jump.iter_mut().for_each(|jump| jump.carry(carried));
    }

    /// What the body can do of what is asked of it. One that stands in an obstacle first walks out.
    #[inline]
    pub(crate) fn feasible(&self, intent: &Intent, motion: &Motion, arrival_distance: f32) -> Intent {
        let go = match (intent.go, self.foothold.exit.as_deref()) {
            (_, Some(_)) if intent.holds_ground || !intent.takes_room || intent.gait == Gait::Shoved => {
                Go::Nowhere
            }
            (_, Some(exit)) => {
                return Intent {
                    go: Go::To(Goal::place(*exit)),
                    speed: intent.speed.max(motion.walk_speed),
                    ..*intent
                };
            }
            (Go::To(goal), None) if goal.target().is_none() => {
                Go::To(Goal { within: goal.within.max(arrival_distance), ..goal })
            }
            (go, None) => go,
        };
        let animated_speed =
            self.animated_speed.filter(|_| intent.speed > 0.0 && intent.gait != Gait::Shoved);
        Intent { go, speed: animated_speed.unwrap_or(intent.speed), ..*intent }
    }

    /// Whether [`Self::plan_path`] must come before this tick's step.
    #[inline]
    pub(crate) fn needs_path(&mut self, intent: &Intent, delta: f32, nav: &NavView) -> bool {
        let Go::To(goal) = &intent.go else { return false };
        self.jump.is_none()
            && !self.foothold.has_no_ground(nav)
            && self.follower.needs_path(goal, self.foothold.spot, self.foothold.planning_access(), delta, nav)
    }

    pub(crate) fn plan_path(&mut self, intent: &Intent, nav: &mut NavWorld, rays: &mut dyn Rays) {
        let Go::To(goal) = &intent.go else { return };
        let is_airborne = || {
            let mut places = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
                .map(|side| goal.at + side * FOOTPRINT)
                .into_iter();
            places.all(|at| rays.is_clear(at + Vec3::Y * FOOTPRINT, at - Vec3::Y * FOOTPRINT, u32::MAX))
        };
        self.follower.plan(goal, self.foothold.spot, self.foothold.planning_access(), nav, is_airborne);
    }

    /// Whether [`Self::use_rays`] has anything to do after this tick's step.
    #[inline]
    pub(crate) fn needs_rays(&self) -> bool {
        self.feeler.is_due || self.jump.as_ref().is_some_and(|jump| jump.needs_survey())
    }

    /// Returns a ray that meets something solid and unbaked ahead of it.
    pub(crate) fn use_rays(
        &mut self,
        body: &Body,
        pace: f32,
        mask: u32,
        nav: &NavView,
        rays: &mut dyn Rays,
    ) -> Option<[Vec3; 2]> {
        if let Some(jump) = self.jump.as_mut().filter(|jump| jump.needs_survey()) {
            jump.survey(pace, mask.max(1), rays);
        }
        let mesh =
            nav.mesh_under(self.spot()).filter(|_| std::mem::take(&mut self.feeler.is_due) && mask != 0)?;
        self.feeler.feel(body, self.foothold.spot, (mesh, self.foothold.stepping_access()), mask, rays)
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
        let access = self.foothold.stepping_access();
        let was_jammed = self.steering.is_jammed();
        let steers = (motion.keeps_spacing || around.nav.moving_obstacles.is_some()) && intent.takes_room;
        if !steers || intent.gait == Gait::Shoved || self.foothold.has_no_ground(around.nav) {
            self.steering = Steering::default();
        } else if steering_is_due || moving && !self.steering.has_looked_along(desired.direction) {
            self.steer(&me, motion, &desired, around);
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
        let became_stuck = self.judge_progress(body, intent, walk, me.remaining, delta)
            || self.steering.is_jammed() && !was_jammed;

        let velocity = (walk + self.steering.push)
            .clamp_length_max(intent.speed.max(motion.walk_speed * f32::from(!moving)));
        let is_on_path =
            self.steer_factor == Vec2::X && self.steering.push == Vec2::ZERO && stride.distance < f32::MAX;
        let (feet, footing) =
            stride.advance(&mut self.foothold.spot, body, access, velocity * delta, is_on_path, around);
        me.velocity = flat(feet - body.origin) / delta;
        me.at = flat(feet);
        (me.is_wrong_side, me.is_backing) = (self.steering.lane.is_wrong_side, self.steering.lane.is_backing);
        if stride.distance < f32::MAX {
            me.set_heading(if me.is_backing { -desired.direction } else { desired.direction });
        }
        // The crowd's small turns are ignored, and a slide along a wall is not.
        let has_slid =
            me.velocity.perp_dot(velocity).abs() > SLIDE_SINE * me.velocity.length() * velocity.length();
        let heading = if has_slid { me.velocity.normalize() } else { desired.direction };
        self.feeler.update(
            heading,
            if moving { me.velocity.length() } else { 0.0 },
            delta,
            around.feel_interval,
        );

        let facing = match intent.face_at_rest {
            _ if intent.gait == Gait::Forwards
                && walk.length_squared() > desired.speed * desired.speed * FACING_PACE_SQUARED =>
            {
                walk
            }
            _ if self.door.is_some() => self.door.as_ref().map_or(Vec2::ZERO, |ahead| ahead.direction),
            Some(point) if body.is_under(point) => Vec2::ZERO,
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

    fn steer(&mut self, me: &Member, motion: &Motion, desired: &DesiredVelocity, around: &Surroundings) {
        let (spot, access) = (self.foothold.spot, self.foothold.stepping_access());
        let room = |step: Vec2| {
            let walk = around.nav.mesh_under(spot).map(|mesh| mesh.trace(spot, flat(spot.at) + step, access));
            walk.filter(|walk| walk.wall.is_some())
                .map_or(step.length() + 1e-3, |walk| flat(walk.end.at - spot.at).length())
        };
        let near = around.nav.moving_obstacles.as_ref().map(|obstacles| {
            move |reach: f32, visit: &mut dyn FnMut(&MovingObstacle)| {
                obstacles.for_each_near(spot.at, reach, access, visit)
            }
        });
        let others =
            (motion.keeps_spacing.then_some(around.crowd), near.as_ref().map(|near| near as Obstacles));
        self.steering.update(me, motion.spacing, desired, self.since_steering, others, room);
    }

    /// Whether a shut door that its path leads through is less than a step ahead.
    #[inline]
    fn meets_door(&self, step: Vec2, nav: &NavView) -> bool {
        let (spot, planning, stepping) =
            (self.spot(), self.foothold.planning_access(), self.foothold.stepping_access());
        nav.barriers_seen.has_door()
            && !nav.has_floor_along(spot, step, stepping)
            && nav.mesh_under(spot).is_some_and(|mesh| {
                let reached = |access: Access| mesh.trace(spot, flat(spot.at) + step, access).end.triangle;
                reached(planning) != reached(stepping)
            })
    }

    fn wait_at_door(&mut self, known: Option<Box<DoorAhead>>, beyond: Vec3, around: &Surroundings) {
        let at = self.spot().at;
        self.door = known.or_else(|| {
            let (id, door) = around.nav.mesh.as_ref()?.door_along([at, beyond])?;
            Some(Box::new(DoorAhead { id, door, direction: flat(beyond - at), waited: 0.0 }))
        });
        self.door.iter_mut().for_each(|ahead| ahead.waited += around.delta);
        self.trip.progress = Progress::Queueing;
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
        let mut stride = Stride { distance: 0.0, height: self.spot().at.y };
        let door = self.door.take();
        match intent.go {
            Go::To(goal) if self.foothold.has_no_ground(around.nav) => {
                self.follower.stop();
                self.trip = Trip { goal: goal.at, progress: Progress::Unreachable };
            }
            Go::Along(_) if self.foothold.has_no_ground(around.nav) => {
                self.trip.progress = Progress::Unreachable
            }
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
                match self.follower.lead(
                    &goal,
                    self.foothold.spot,
                    self.foothold.planning_access(),
                    step,
                    thoroughly,
                    around.nav,
                ) {
                    Lead::Stop(progress) => self.trip.progress = progress,
                    Lead::Knock(beyond) => self.wait_at_door(door, beyond, around),
                    Lead::Walk { direction, distance, .. }
                        if self.meets_door(direction * (step + DOOR_GAP).min(distance), around.nav) =>
                    {
                        self.wait_at_door(
                            door,
                            self.spot().at + at_height(direction * (step + DOOR_GAP), 0.0),
                            around,
                        )
                    }
                    Lead::Walk { direction, distance, height, on_last_leg } => {
                        (desired.direction, desired.on_last_leg) = (direction, on_last_leg);
                        stride = Stride { distance, height };
                    }
                    Lead::Jump(landing) => {
                        let lift = (self.spot().at.y - body.feet().y).clamp(0.0, MOST_MESH_LIFT);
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
            heading: Default::default(),
            is_wrong_side: false,
            is_backing: false,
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
            self.foothold.locate(feet, around.nav);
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
            self.feeler.feel_soon(true);
        }
        let is_cut_off = self.trip.progress == Progress::Stuck && self.follower.take_news_of_block();
        if self.trip.progress == Progress::Moving {
            let place_is_taken = goal.target().is_none() && !unhindered && remaining <= CROWDED_ARRIVAL;
            self.trip.progress = match self.steering.factor {
                _ if self.stuck.is_stuck() => Progress::Stuck,
                _ if place_is_taken && self.steering.has_waited() => Progress::Arrived,
                Vec2::ZERO => Progress::Queueing,
                _ => Progress::Moving,
            };
        }
        is_cut_off || verdict == Verdict::BecameStuck
    }
}
