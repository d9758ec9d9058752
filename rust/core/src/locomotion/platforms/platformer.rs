//! Turns an intent into a step along a ledge, or through the air.

use super::air::Air;
use super::queue::{self, Leader, Leaders};
use super::route::{Route, end_of, may_take_off};
use crate::base::body::Body;
use crate::base::math::{at_height, flat, forward_of, yaw_of};
use crate::locomotion::drive::{Drive, Locomotion, Moved, Pathing};
use crate::locomotion::flocking::as_occupant;
use crate::locomotion::intent::{Gait, Go, Goal};
use crate::locomotion::step::{Footing, Progress, Step, Trip};
use crate::rules::doors::DoorAhead;
use crate::world::nav::NavWorld;
use crate::world::nav::ledges::{Ground, Leg, Platforms, STEP_HEIGHT, Standing, Then, Trajectory};
use crate::world::nav::mesh::{NONE, NavPoint};
use crate::world::spatial::Occupant;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

// All in metres.
/// A body that is this near to where it was put is there, and one that is this far has been moved by the game.
const ROUNDING: f32 = 2e-3;
const TELEPORT_DISTANCE: f32 = 0.75;
/// One that the game moves takes off from this near.
const LOOSE_TAKEOFF: f32 = 0.2;
/// A place is reached from the floor this far beside it, and this far below.
const REACH: Vec2 = Vec2::new(1.0, 3.0);
/// One who is as near as it can get sets off again for this much.
const LEAST_SHIFT: f32 = 0.75;
/// A shorter way is walked, and not hopped.
const SHORTEST_HOP: f32 = 0.2;
/// A direction with a smaller part to the side leads nowhere.
const LEAST_SLANT: f32 = 0.15;
/// Two long steps take no more than this many seconds.
const FORESIGHT: f32 = 0.4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Platformer {
    phase: f32,
    /// Where its last step has put them.
    feet: Option<Vec2>,
    /// From those to the middle of its body, in the world.
    #[serde(skip)]
    frame: Option<Vec2>,
    /// The lift that it stood on, and where that was.
    #[serde(skip)]
    ride: Option<(u64, Vec2)>,
    air: Option<Air>,
    route: Route,
    trip: Trip,
    chases: bool,
    remaining: f32,
    door: Option<Box<DoorAhead>>,
    /// The seconds until its next hop.
    hop_in: f32,
    is_near_slope: bool,
    animated_speed: Option<f32>,
}

/// One step, for one body.
struct Stepping<'a> {
    drive: &'a Drive<'a>,
    platforms: &'a Platforms,
    leaders: Leaders<'a>,
    speed: f32,
}

impl Locomotion for Platformer {
    fn phase(&self) -> f32 {
        self.phase
    }

    fn set_phase(&mut self, phase: f32) {
        self.phase = phase;
    }

    fn spot(&self, body: &Body) -> NavPoint {
        NavPoint { triangle: NONE, at: body.feet() }
    }

    fn step(&mut self, drive: &Drive, pathing: Option<Pathing>) -> Option<Moved> {
        let (body, target, own) = (drive.body, drive.intent.target(), (self.remaining, drive.body.id));
        let leaders = |reach: f32, visit: &mut dyn FnMut(Leader)| {
            drive.around.crowd.for_each_near(flat(body.origin), reach, |other, offset| {
                let Occupant { radius, holds_ground, .. } = *other;
                if other.id != body.id
                    && (holds_ground || other.target == target && (other.remaining, other.id) < own)
                {
                    visit(Leader { offset, radius, holds_ground, speed: other.velocity.length() });
                }
            })
        };
        let step = self.step_among(drive, pathing.map(|pathing| pathing.nav), &leaders)?;
        let (remaining, holds_ground) = (self.remaining, drive.intent.holds_ground);
        let occupant =
            Occupant { remaining, target, holds_ground, ..as_occupant(body, step.feet, step.velocity) };
        Some(Moved { step, occupant: drive.intent.takes_room.then_some(occupant) })
    }

    fn has_momentum(&self) -> bool {
        self.feet.is_some()
    }

    fn restart(&mut self) {
        *self = Self::new(self.phase);
    }

    fn trip(&self) -> Trip {
        self.trip
    }

    fn route(&self) -> Vec<Vec3> {
        let arc = match (&self.air, self.route.leg.as_ref().map(|leg| &leg.then)) {
            (Some(Air::Flying(flight)), _) => return self.in_world(flight.ends()[1]).into_iter().collect(),
            (_, Some(Then::Jump(arc, _))) => Some(arc),
            _ => None,
        };
        let goal = self.route.leg.as_ref().map(|_| self.trip.goal);
        arc.into_iter()
            .flat_map(Trajectory::points)
            .filter_map(|feet| self.in_world(feet))
            .chain(goal)
            .collect()
    }

    fn is_aloft(&self) -> bool {
        self.air.is_some()
    }

    fn fallen(&self) -> f32 {
        if let Some(Air::Falling { distance, .. }) = self.air { distance } else { 0.0 }
    }

    fn door(&self) -> Option<&DoorAhead> {
        self.door.as_deref()
    }

    fn link(&self) -> Option<[Vec3; 2]> {
        let Some(Air::Flying(flight)) = &self.air else { return None };
        let [from, to] = flight.ends().map(|feet| self.in_world(feet));
        Some([from?, to?])
    }

    fn starting_jump(&self) -> Option<f32> {
        let Some(Air::Flying(flight)) = &self.air else { return None };
        (flight.time == 0.0).then_some(flight.arc.duration)
    }

    fn set_animated_speed(&mut self, speed: Option<f32>) {
        self.animated_speed = speed;
    }
}

impl Platformer {
    pub(crate) fn new(phase: f32) -> Self {
        Self { phase, ..Self::default() }
    }

    /// How far it has to go, in metres.
    pub(crate) fn remaining(&self) -> f32 {
        self.remaining
    }

    /// Whether a straight line over several ticks would not do for its next step.
    pub(crate) fn needs_short_steps(&self) -> bool {
        self.air.is_some()
            || self.is_near_slope
            || self.ride.is_some()
            || self.route.leg.as_ref().is_some_and(Leg::boards_lift)
    }

    fn in_world(&self, feet: Vec2) -> Option<Vec3> {
        Some(at_height(feet + self.frame?, 0.0))
    }

    /// As [`Locomotion::step`]. The step's velocity leaves out that of a lift.
    pub(crate) fn step_among(
        &mut self,
        drive: &Drive,
        nav: Option<&mut NavWorld>,
        leaders: Leaders,
    ) -> Option<Step> {
        let Drive { body, intent, around, .. } = *drive;
        let Some(platforms) = around.nav.ledges() else {
            self.trip = Trip {
                goal: intent.goal().map_or(body.origin, |goal| goal.at),
                progress: if around.nav.awaits_ledges() {
                    Progress::AwaitingRoute
                } else {
                    Progress::Unreachable
                },
            };
            return Some(self.conclude(drive, body.feet(), Vec2::ZERO));
        };
        let (start, is_astray) = self.find_feet(body, platforms);
        if is_astray {
            self.air.take_if(|air| body.glides || matches!(air, Air::Flying(_)));
            self.route.drop_leg();
        }
        // Physics leaves a round body lower on a slope than a box would be.
        let slack = STEP_HEIGHT + if body.glides { 0.0 } else { platforms.half_size().x };
        let floor = (self.air.is_none())
            .then(|| platforms.standing_at(start, [slack, STEP_HEIGHT], self.ride.map(|ride| ride.0)))
            .flatten();
        let speed = self.animated_speed.filter(|_| intent.speed > 0.0 && !intent.gait.is_headlong());
        let stepping = &Stepping { drive, platforms, leaders, speed: speed.unwrap_or(intent.speed) };
        let (start, end) = match floor {
            Some(from) => (from.feet, self.on_floor(from, stepping, nav)?),
            None => (start, self.in_air(start, stepping)),
        };
        self.ride = match floor.map(|floor| floor.ground).filter(|_| self.air.is_none()) {
            Some(Ground::Lift(lift)) => Some((lift.id, lift.at)),
            _ if self.air.is_some() || floor.is_some() => None,
            _ => platforms.lift_under(end).map(|lift| (lift.id, lift.at)),
        };
        self.is_near_slope =
            floor.is_none_or(|floor| platforms.slopes_near(floor, stepping.speed.max(1.0) * FORESIGHT));
        (self.feet, self.frame) = (Some(end), Some(flat(platforms.middle_of(Vec2::ZERO))));
        Some(self.conclude(drive, platforms.middle_of(end), (end - start) / around.delta))
    }

    /// Where they are once its ground has taken them along, and whether the game has put them elsewhere.
    fn find_feet(&mut self, body: &Body, platforms: &Platforms) -> (Vec2, bool) {
        let (seen, frame) = (platforms.feet_of(body.origin), flat(platforms.middle_of(Vec2::ZERO)));
        let Some(last) = self.feet else { return (seen, false) };
        if self.frame.is_none() {
            // It has come out of a save, perhaps into a level that has another origin.
            if let Some(Air::Flying(flight)) = &mut self.air {
                flight.offsets = flight.offsets.map(|offset| offset + seen - last);
            }
            (self.feet, self.frame) = (Some(seen), Some(frame));
            return (seen, seen.distance(last) > ROUNDING && self.air.is_none());
        }
        let lifted = self.ride.and_then(|(id, at)| Some(platforms.lift(id)?.at - at)).unwrap_or_default();
        let (expected, carried) = (last + lifted, seen + lifted + frame - self.frame.unwrap_or(frame));
        // A child of its ground has gone along already.
        let feet = if carried.distance(expected) < seen.distance(expected) { carried } else { seen };
        let error = feet.distance(expected);
        (if error < ROUNDING { expected } else { feet }, error > TELEPORT_DISTANCE)
    }

    fn in_air(&mut self, feet: Vec2, Stepping { drive, platforms, .. }: &Stepping) -> Vec2 {
        let (end, is_down) =
            self.air.get_or_insert(Air::DROPPED).advance(feet, drive.around.delta, platforms);
        self.air.take_if(|_| is_down);
        self.route.drop_leg();
        self.trip.progress = Progress::CrossingLink;
        (self.door, self.hop_in) = (None, drive.motion.hop_pause);
        end
    }

    fn on_floor(&mut self, from: Standing, stepping: &Stepping, nav: Option<&mut NavWorld>) -> Option<Vec2> {
        let Stepping { drive: Drive { intent, around, .. }, platforms, speed, .. } = *stepping;
        if !intent.goal().is_some_and(|goal| self.is_after(goal)) {
            self.route = Route::default();
        }
        if let Go::To(goal) = &intent.go {
            self.route.review((goal, from), (platforms, around.actors, around.delta), nav)?;
        }
        (self.door, self.hop_in) = (None, self.hop_in - around.delta);
        let (end, progress) = match intent.go {
            Go::Nowhere => (from.feet, Progress::Resting),
            Go::To(goal) => {
                let moved = self.follow_leg(&goal, from, stepping);
                (self.trip.goal, self.chases) = (goal.at, goal.target().is_some());
                moved
            }
            Go::Along(way) => {
                let share = if intent.gait.is_headlong() {
                    way.x.abs()
                } else {
                    f32::from(way.x.abs() > LEAST_SLANT)
                };
                let x = from.feet.x + (speed * share).copysign(way.x);
                self.walk(from, x, (share, intent.gait != Gait::Shoved), stepping)
            }
            Go::Leap(leap) => {
                let arc =
                    Trajectory::timed(from.feet, platforms.feet_of(leap.to), leap.height, leap.duration);
                self.air = Some(Air::jump(from.feet, arc, None));
                (from.feet, Progress::CrossingLink)
            }
        };
        self.trip.progress = progress;
        Some(end)
    }

    fn follow_leg(&mut self, goal: &Goal, from: Standing, stepping: &Stepping) -> (Vec2, Progress) {
        let Stepping { drive: Drive { body, motion, around, arrival_distance, .. }, platforms, .. } =
            *stepping;
        let Some(leg) = &self.route.leg else { return (from.feet, Progress::AwaitingRoute) };
        let to_goal = flat(goal.at - body.origin);
        let (mut x, is_last) = (end_of(leg, from), matches!(leg.then, Then::Arrive | Then::StopShort));
        let within = match leg.then {
            Then::Arrive if goal.target().is_some() => {
                x = from.feet.x + to_goal.x;
                goal.within
            }
            Then::Arrive => goal.within.max(*arrival_distance),
            Then::StopShort if self.trip.progress == Progress::Unreachable && self.is_after(goal) => {
                LEAST_SHIFT
            }
            Then::Jump(..) if !body.glides => LOOSE_TAKEOFF,
            _ => 0.0,
        };
        let ahead = x - from.feet.x;
        self.remaining = ahead.abs() + leg.beyond;
        if ahead.abs() > within + ROUNDING {
            // In a queue, only the first would catch a lift.
            let queues = motion.keeps_spacing && goal.target().is_some() && !leg.boards_lift();
            let way = (ahead.signum(), is_last.then_some(ahead));
            let pace = if queues { queue::pace(body, motion.spacing, way, stepping.leaders) } else { 1.0 };
            let end = if body.glides { x - within.copysign(ahead) } else { x };
            let keeps_back = is_last && goal.target().is_some();
            return self.walk(from, end, (pace, keeps_back), stepping);
        }
        let progress = match &leg.then {
            Then::Arrive if to_goal.abs().cmple(REACH + Vec2::X * within).all() => Progress::Arrived,
            Then::Arrive | Then::StopShort => Progress::Unreachable,
            Then::Jump(arc, onto)
                if may_take_off(leg, platforms, around.delta)
                    && (self.hop_in <= 0.0 || motion.hop_height == 0.0) =>
            {
                self.air = Some(Air::jump(from.feet, arc.clone(), *onto));
                Progress::CrossingLink
            }
            Then::Jump(..) => Progress::CrossingLink,
            Then::AskAgain => {
                self.route.drop_leg();
                Progress::Moving
            }
        };
        (from.feet, progress)
    }

    fn is_after(&self, goal: &Goal) -> bool {
        goal.target().map_or(goal.at == self.trip.goal, |_| self.chases)
    }

    /// Towards an x, at a share of its speed.
    fn walk(
        &mut self,
        from: Standing,
        x: f32,
        (pace, keeps_back): (f32, bool),
        stepping: &Stepping,
    ) -> (Vec2, Progress) {
        let Stepping { drive: Drive { intent, motion, around, .. }, platforms, speed, .. } = *stepping;
        let walk = |time: f32| platforms.walk(from, x, speed * pace * time, keeps_back);
        let step = walk(around.delta);
        let is_held = step.end.feet.x == from.feet.x && speed > 0.0;
        self.door = step.door.map(|door| DoorAhead::new(door, Vec2::X * (x - from.feet.x).signum()).into());
        if step.is_barred || is_held {
            let waits = step.is_barred || pace == 0.0;
            return (step.end.feet, if waits { Progress::Queueing } else { Progress::Unreachable });
        }
        if motion.hop_height > 0.0 && !intent.gait.is_headlong() && matches!(from.ground, Ground::Ledge(_)) {
            let to = walk(2.0 * (2.0 * motion.hop_height / platforms.gravity()).sqrt()).end.feet;
            if (to.x - from.feet.x).abs() > SHORTEST_HOP {
                self.air = (self.hop_in <= 0.0)
                    .then(|| Air::hop([from.feet, to], motion.hop_height, platforms))
                    .flatten();
                if self.air.is_some() || self.hop_in > 0.0 {
                    return (from.feet, Progress::Moving);
                }
            }
        }
        (step.end.feet, Progress::Moving)
    }

    fn conclude(&self, Drive { body, intent, .. }: &Drive, feet: Vec3, velocity: Vec2) -> Step {
        let flight = if let Some(Air::Flying(flight)) = &self.air { Some(flight.ends()) } else { None };
        let going = flight.map_or(velocity.x, |[from, to]| to.x - from.x);
        let watched = intent.face_at_rest.map(|point| point.x - body.origin.x);
        let side = match &self.door {
            Some(door) => door.direction.x,
            None if going.abs() > LEAST_SLANT && (intent.gait == Gait::Forwards) => going,
            // It does not flip back and forth under someone who is above it.
            None => watched.filter(|x| x.abs() > body.shape.radius * 0.5).unwrap_or(forward_of(body.yaw).x),
        };
        Step {
            velocity,
            feet,
            yaw: yaw_of(Vec2::X * side.signum()),
            footing: if flight.is_some() { Footing::InAir } else { Footing::Sloping },
            may_climb: false,
            became_stuck: false,
            reached_link: false,
        }
    }
}
