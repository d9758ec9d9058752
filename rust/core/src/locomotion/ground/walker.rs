//! Turns an intent into a step over the ground.

use super::feeler::{Feeler, is_closing_in};
use super::follower::{Follower, Lead, arrival};
use super::foothold::{Change, Foothold};
use super::jump::Jump;
use super::long_body::LongBody;
use super::steering::{DesiredVelocity, Obstacles, Steering};
use super::stride::Stride;
use super::stuck::{StuckWatch, Verdict};
use crate::base::body::Body;
use crate::base::math::{at_height, flat, forward_of};
use crate::base::names::Rename;
use crate::config::Motion;
use crate::locomotion::drive::{Drive, Locomotion, Moved, Pathing};
use crate::locomotion::intent::{Gait, Go, Goal, Intent};
use crate::locomotion::step::{Footing, Progress, Step, Trip, turned};
use crate::locomotion::surroundings::Surroundings;
use crate::rules::doors::DoorAhead;
use crate::world::nav::mesh::{GroundMotion, NavMesh, NavPoint};
use crate::world::nav::obstacles::{Access, MovingObstacle};
use crate::world::nav::path::Waypoint;
use crate::world::nav::{NavView, NavWorld};
use crate::world::rays::Rays;
use crate::world::spatial::Occupant;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// How often the crowd is looked at, by those who move and by those at rest. In seconds.
const STEER_INTERVAL: f32 = 0.083;
const RESTING_STEER_INTERVAL: f32 = 0.25;
/// In metres a second.
const JOSTLED_SPEED: f32 = 0.3;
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
/// It feels along a swerve that takes this share of its speed sideways.
const SWERVE_SINE: f32 = 0.7;
/// A path would end short of an exit that is this near, in metres, and so still inside the obstacle.
const LAST_STEP_OUT: f32 = 0.3;
/// It stops this far before the room that a shut door takes, in metres.
const DOOR_GAP: f32 = 0.15;
/// A target has nothing under its feet if there is nothing this far below them and to each side, in metres.
const FOOTPRINT: f32 = 0.3;

#[derive(Clone, Serialize, Deserialize)]
pub struct Walker {
    foothold: Foothold,
    feeler: Feeler,
    door: Option<Box<DoorAhead>>,
    follower: Follower,
    /// Its step has stopped for a search.
    awaits_path: bool,
    steering: Steering,
    steer_factor: Vec2,
    since_steering: f32,
    stuck: StuckWatch,
    jump: Option<Box<Jump>>,
    trip: Trip,

    phase: f32,
    animated_speed: Option<f32>,
}

impl Locomotion for Walker {
    fn phase(&self) -> f32 {
        self.phase
    }

    fn set_phase(&mut self, phase: f32) {
        (self.phase, self.since_steering) = (phase, phase * RESTING_STEER_INTERVAL);
    }

    #[inline]
    fn find_footing(&mut self, drive: &Drive) {
        let (feet, nav) = (drive.body.feet(), drive.around.nav);
        if self.foothold.is_loaded() {
            self.find_saved_footing(drive.access, nav);
        }
        if self.foothold.is_teleport(feet)
            && !self.jump.as_ref().is_some_and(|jump| jump.is_handed_over || jump.is_at(feet))
        {
            self.jump = None;
            self.follower.plan_again_in(0.0);
        }
        let must_plan = match self.foothold.update(feet, drive.access, self.jump.is_some(), nav) {
            Change::Nothing => return,
            Change::Edited(since) => nav
                .mesh
                .as_ref()
                .is_some_and(|mesh| self.follower.is_affected(mesh, since, self.foothold.spot)),
            Change::Everything => true,
        };
        if must_plan {
            self.door = None;
            self.follower.plan_again_in(self.phase * REPLAN_SPREAD_TIME);
            self.feeler.feel_soon(false);
        }
    }

    #[inline]
    fn spot(&self, _: &Body) -> NavPoint {
        self.foothold.spot
    }

    #[inline]
    fn step(&mut self, drive: &Drive, pathing: Option<Pathing>) -> Option<Moved> {
        let Drive { body, motion, around, .. } = *drive;
        if pathing.is_none()
            && (!around.nav.has_floor() || self.jump.as_ref().is_some_and(|jump| jump.needs_confirming()))
        {
            return None;
        }
        let intent = &self.feasible(drive.intent, motion, drive.arrival_distance);
        self.awaits_path = self.awaits_path || self.needs_path(intent, around.delta, around.nav);
        let Some(Pathing { nav, rays, .. }) = pathing else {
            return (!self.awaits_path).then(|| self.walk(body, intent, motion, &around));
        };
        if self.jump.take_if(|jump| !jump.confirm(drive.access, nav, rays)).is_some() {
            self.follower.stop();
        }
        if std::mem::take(&mut self.awaits_path) {
            self.plan_path(intent, nav, rays);
        }
        let mut moved = self.walk(body, intent, motion, &Surroundings { server: nav.server(), ..around });
        if !nav.has_floor() {
            self.keep_off_ledges(&mut moved, drive, nav, rays);
        }
        Some(moved)
    }

    #[inline]
    fn wants_to_probe(&self) -> bool {
        self.feeler.is_due || self.jump.as_ref().is_some_and(|jump| jump.needs_survey())
    }

    fn probe(&mut self, drive: &Drive, rays: &mut dyn Rays) -> Option<[Vec3; 2]> {
        let (mask, spot) = (drive.collision_mask, self.foothold.spot);
        if let Some(jump) = self.jump.as_mut().filter(|jump| jump.needs_survey()) {
            jump.survey(drive.intent.speed, mask.max(1), rays);
        }
        let mesh = drive
            .around
            .nav
            .mesh_under(spot)
            .filter(|_| std::mem::take(&mut self.feeler.is_due) && mask != 0)?;
        self.feeler.feel(drive.body, spot, (mesh, self.foothold.stepping_access()), mask, rays)
    }

    fn has_momentum(&self) -> bool {
        self.foothold.has_stood() && !self.jump.as_ref().is_some_and(|jump| jump.is_handed_over)
    }

    fn rename(&mut self, rename: Rename) {
        self.follower.rename(rename);
    }

    fn restart(&mut self) {
        *self = Self::new(self.phase);
    }

    fn carry(&mut self, mesh: &NavMesh, ground: &GroundMotion) {
        if let Some(carried) = ground.carry_on(mesh, self.foothold.spot.triangle) {
            let height = self.foothold.spot.at.y;
            self.stuck.carry(|point| flat(carried(at_height(point, height))));
            self.foothold.carry(carried);
        }
        let carried = |point| ground.carry(mesh, point);
        self.trip.goal = ground.carry(mesh, self.trip.goal);
        self.follower.carry(carried);
        self.jump.iter_mut().for_each(|jump| jump.carry(carried));
    }

    #[inline]
    fn trip(&self) -> Trip {
        self.trip
    }

    fn waypoints(&self) -> &[Waypoint] {
        self.follower.path().ahead()
    }

    #[inline]
    fn is_aloft(&self) -> bool {
        self.jump.is_some()
    }

    fn is_supported(&self, feet: Vec3) -> bool {
        self.jump.is_none() && self.foothold.supports(feet)
    }

    #[inline]
    fn door(&self) -> Option<&DoorAhead> {
        self.door.as_deref()
    }

    fn link(&self) -> Option<[Vec3; 2]> {
        self.jump.as_ref().map(|jump| jump.ends())
    }

    #[inline]
    fn starting_jump(&self) -> Option<f32> {
        self.jump.as_ref().filter(|jump| jump.is_starting())?.duration()
    }

    fn hand_over_link(&mut self) -> bool {
        self.jump.as_mut().map(|jump| jump.is_handed_over = true).is_some()
    }

    fn take_back_link(&mut self) {
        if self.jump.as_ref().is_some_and(|jump| jump.is_handed_over) {
            self.restart();
        }
    }

    fn set_animated_speed(&mut self, speed: Option<f32>) {
        self.animated_speed = speed;
    }
}

impl Walker {
    pub(crate) fn new(phase: f32) -> Self {
        Self {
            foothold: Foothold::default(),
            feeler: Feeler::default(),
            door: None,
            follower: Follower::default(),
            awaits_path: false,
            steering: Steering::default(),
            steer_factor: Vec2::X,
            since_steering: phase * RESTING_STEER_INTERVAL,
            stuck: StuckWatch::default(),
            jump: None,
            trip: Trip::default(),
            phase,
            animated_speed: None,
        }
    }

    /// It keeps the path that it was saved with, if the floor is still under that.
    #[cold]
    fn find_saved_footing(&mut self, access: Access, nav: &NavView) {
        let standing = if self.foothold.exit.is_some() { access.without_obstacles() } else { access };
        let is_there = |mesh: &NavMesh| {
            mesh.relocate(&mut self.foothold.spot, standing) && self.follower.relocate(mesh, standing)
        };
        if nav.mesh.as_deref().is_some_and(is_there) {
            self.foothold.adopt(access, nav);
        } else {
            self.follower.stop();
        }
    }

    /// Makes its next step panic.
    #[cfg(test)]
    pub(crate) fn lose_triangle(&mut self) {
        self.foothold.spot.triangle = 1_000_000;
    }

    /// What the body can do of what is asked of it. One that stands in an obstacle first walks out.
    #[inline]
    fn feasible(&self, intent: &Intent, motion: &Motion, arrival_distance: f32) -> Intent {
        let go = match (intent.go, self.foothold.exit.as_deref()) {
            (_, Some(_)) if intent.holds_ground || !intent.takes_room || intent.gait.is_headlong() => {
                Go::Nowhere
            }
            (_, Some(exit)) => {
                let way = flat(*exit - self.foothold.spot.at);
                return Intent {
                    go: if way.length() < LAST_STEP_OUT {
                        Go::Along(way.normalize_or_zero())
                    } else {
                        Go::To(Goal::place(*exit))
                    },
                    speed: intent.speed.max(motion.walk_speed),
                    ..*intent
                };
            }
            (Go::To(goal), None) if goal.target().is_none() => {
                Go::To(Goal { within: goal.within.max(arrival_distance), ..goal })
            }
            (go, None) => go,
        };
        let animated_speed = self.animated_speed.filter(|_| intent.speed > 0.0 && !intent.gait.is_headlong());
        Intent { go, speed: animated_speed.unwrap_or(intent.speed), ..*intent }
    }

    /// Whether [`Self::plan_path`] must come before this tick's step.
    #[inline]
    fn needs_path(&mut self, intent: &Intent, delta: f32, nav: &NavView) -> bool {
        let Go::To(goal) = &intent.go else { return false };
        self.jump.is_none()
            && !self.foothold.has_no_ground(nav)
            && self.follower.needs_path(goal, self.foothold.spot, self.foothold.planning_access(), delta, nav)
    }

    fn plan_path(&mut self, intent: &Intent, nav: &mut NavWorld, rays: &mut dyn Rays) {
        let Go::To(goal) = &intent.go else { return };
        let is_airborne = || {
            let mut places = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
                .map(|side| goal.at + side * FOOTPRINT)
                .into_iter();
            places.all(|at| rays.is_clear(at + Vec3::Y * FOOTPRINT, at - Vec3::Y * FOOTPRINT, u32::MAX))
        };
        self.follower.plan(goal, self.foothold.spot, self.foothold.planning_access(), nav, is_airborne);
    }

    /// The step, and the place in the crowd that it leads to.
    fn walk(&mut self, body: &Body, intent: &Intent, motion: &Motion, around: &Surroundings) -> Moved {
        let delta = around.delta;
        self.since_steering += delta;
        let at_rest = self.trip.progress != Progress::Moving && self.steering.push == Vec2::ZERO;
        let interval = if at_rest { RESTING_STEER_INTERVAL } else { STEER_INTERVAL };
        let steering_is_due = self.since_steering >= interval;

        let was_under_way =
            matches!(self.trip.progress, Progress::Moving | Progress::Queueing | Progress::Stuck);
        if let Some(step) = self.fly(body, motion, around) {
            return Moved { step, occupant: None };
        }
        let (desired, stride) = self.desired_velocity(body, intent, motion, steering_is_due, around);
        let mut me = self.as_occupant(body, intent, stride);
        let moving = desired.direction != Vec2::ZERO;
        let access = self.foothold.stepping_access();
        let was_jammed = self.steering.is_jammed();
        let steers = (motion.keeps_spacing || around.nav.moving_obstacles.is_some()) && intent.takes_room;
        // Within an obstacle's margin, nothing would keep the crowd from turning it further in.
        let is_wedged = self.foothold.exit.is_some();
        if !steers || is_wedged || intent.gait.is_headlong() || self.foothold.has_no_ground(around.nav) {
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
        // The crowd's small turns are ignored. A slide along a wall, or a run round others, is not.
        let has_swerved = factor.y.abs() > SWERVE_SINE && me.velocity != Vec2::ZERO;
        let has_slid =
            me.velocity.perp_dot(velocity).abs() > SLIDE_SINE * me.velocity.length() * velocity.length();
        // Nothing else stops the crowd from pushing one that glides into a solid.
        let is_jostled = !moving && body.glides && me.velocity.length_squared() > JOSTLED_SPEED.powi(2);
        let heading =
            if has_slid || has_swerved || is_jostled { me.velocity.normalize() } else { desired.direction };
        self.feeler.update(
            heading,
            if moving || is_jostled { me.velocity.length() } else { 0.0 },
            delta,
            around.feel_intervals[usize::from(is_closing_in(&me))],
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
        let mut step = Step {
            velocity: me.velocity,
            feet,
            yaw: turned(body.yaw, facing, motion, delta),
            footing,
            may_climb: footing != Footing::Unknown && intent.gait != Gait::Shoved,
            became_stuck,
            reached_link: self.jump.as_ref().is_some_and(|jump| jump.needs_survey()),
        };
        if let Some(long) =
            self.long_body(body, around.nav).filter(|long| flat(long.spot.at).abs_diff_eq(me.at, 1e-2))
        {
            let spot = long.clear_of_walls(forward_of(step.yaw), desired.direction);
            if spot.at != long.spot.at {
                (self.foothold.spot, step.feet, me.at) = (spot, spot.at, flat(spot.at));
                step.velocity = flat(spot.at - body.origin) / delta;
            }
        }
        Moved { step, occupant: intent.takes_room.then_some(me) }
    }

    #[inline]
    fn long_body<'a>(&self, body: &Body, nav: &'a NavView) -> Option<LongBody<'a>> {
        let (spot, overhang) = (self.foothold.spot, body.shape.overhang);
        (overhang > 0.0 && body.glides && self.foothold.exit.is_none()).then_some(())?;
        Some(LongBody {
            mesh: nav.mesh_under(spot)?,
            access: self.foothold.stepping_access(),
            spot,
            overhang,
        })
    }

    fn keep_off_ledges(
        &mut self,
        Moved { step, occupant }: &mut Moved,
        drive: &Drive,
        nav: &mut NavWorld,
        rays: &mut dyn Rays,
    ) {
        let (feet, wanted) = (drive.body.feet(), flat(step.feet - drive.body.origin));
        let allowed = nav.bare_ground.limit(feet, wanted, drive.collision_mask, rays);
        if allowed != wanted {
            (step.feet, step.velocity) = (feet + at_height(allowed, 0.0), allowed / drive.around.delta);
            occupant.iter_mut().for_each(|me| (me.at, me.velocity) = (flat(step.feet), step.velocity));
            self.trip.progress = Progress::Unreachable;
        }
    }

    fn steer(&mut self, me: &Occupant, motion: &Motion, desired: &DesiredVelocity, around: &Surroundings) {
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
            (self.foothold.spot, self.foothold.planning_access(), self.foothold.stepping_access());
        nav.barriers_seen.has_door()
            && !nav.has_floor_along(spot, step, stepping)
            && nav.mesh_under(spot).is_some_and(|mesh| {
                let reached = |access: Access| mesh.trace(spot, flat(spot.at) + step, access).end.triangle;
                reached(planning) != reached(stepping)
            })
    }

    fn wait_at_door(&mut self, known: Option<Box<DoorAhead>>, beyond: Vec3, around: &Surroundings) {
        let at = self.foothold.spot.at;
        let find = || around.nav.mesh.as_ref()?.door_along([at, beyond]);
        self.door = match known {
            Some(known) if known.is_known() => Some(known),
            _ => find().map(|found| Box::new(DoorAhead::new(found, flat(beyond - at)))),
        };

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
        let mut stride = Stride { distance: 0.0, height: self.foothold.spot.at.y };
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
            Go::Leap(leap) => {
                self.follower.stop();
                (self.jump, self.trip.progress) =
                    (Some(Box::new(Jump::leap(body.feet(), leap))), Progress::CrossingLink);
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
                let long = self.long_body(body, around.nav);
                let to_door = step + DOOR_GAP + long.map_or(0.0, |long| long.overhang);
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
                        if self.meets_door(direction * to_door.min(distance), around.nav) =>
                    {
                        self.wait_at_door(
                            door,
                            self.foothold.spot.at + at_height(direction * to_door, 0.0),
                            around,
                        )
                    }
                    Lead::Walk { direction, distance, height, on_last_leg: true }
                        if long.is_some_and(|long| long.has_nosed_up_to(direction, distance)) =>
                    {
                        let end = at_height(flat(self.foothold.spot.at) + direction * distance, height);
                        self.trip.progress = arrival(&goal, end, self.follower.path().end);
                    }
                    Lead::Walk { direction, distance, height, on_last_leg } => {
                        (desired.direction, desired.on_last_leg) = (direction, on_last_leg);
                        stride = Stride { distance, height };
                    }
                    Lead::Jump(ends) => {
                        self.jump = Some(Box::new(Jump::found(
                            body.feet(),
                            ends,
                            intent.speed.max(motion.run_speed),
                        )));
                        self.trip.progress = Progress::CrossingLink;
                    }
                    Lead::Cross(landing) => {
                        let lift = (self.foothold.spot.at.y - body.feet().y).clamp(0.0, MOST_MESH_LIFT);
                        let speed = intent.speed.max(motion.run_speed);
                        self.jump = Some(Box::new(Jump::new(body.feet(), landing - Vec3::Y * lift, speed)));
                        self.trip.progress = Progress::CrossingLink;
                    }
                }
            }
        }
        (desired, stride)
    }

    fn as_occupant(&self, body: &Body, intent: &Intent, stride: Stride) -> Occupant {
        Occupant {
            id: body.id,
            at: flat(body.origin),
            velocity: Vec2::ZERO,
            feet_height: body.feet().y,
            height: body.shape.height,
            radius: body.shape.radius,
            spine: Occupant::spine_of(body),
            remaining: self.follower.remaining(stride.distance),
            target: intent.target(),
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
