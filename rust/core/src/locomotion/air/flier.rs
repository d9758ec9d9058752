//! Turns an intent into a step through the air.

use super::flight::Flight;
use super::navigator::Navigator;
use crate::base::body::Body;
use crate::base::math::{Bounds, at_height, flat};
use crate::locomotion::airspace::octree::Octree;
use crate::locomotion::airspace::sky::Sky;
use crate::locomotion::drive::{Drive, Locomotion, Moved, Pathing};
use crate::locomotion::flocking::{as_occupant, separation};
use crate::locomotion::intent::{Gait, Go, Goal};
use crate::locomotion::step::{Footing, Progress, Step, Trip, turned};
use crate::world::nav::mesh::{NONE, NavPoint};
use crate::world::rays::Rays;
use glam::{IVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// In seconds: the waits between two looks at a straight way, and at any other.
const REVIEW_TIMES: [f32; 2] = [0.45, 0.2];
/// It flies through space that was free no more than this many seconds ago.
const TRUST_TIME: f32 = 0.5;
/// After being blocked for this many seconds it plans again, and after this many it is stuck.
const SNAG_TIME: f32 = 0.5;
const STUCK_TIME: f32 = 3.0;
/// A goal that moves this many metres in a step is a new one, and a body that does has been put there.
const JUMP_DISTANCE: f32 = 2.0;
/// The end of its way is reached from this near, in metres.
const ARRIVAL_DISTANCE: f32 = 0.25;
/// It takes a corner at this speed, in metres a second, and brakes with this share of its acceleration.
const CORNER_SPEED: f32 = 2.0;
const BRAKING_SHARE: f32 = 0.6;
/// In metres a second squared. A swimmer sinks at no more than this many metres a second.
const GRAVITY: f32 = 9.8;
const SINKING_SPEED: f32 = 1.0;
/// The way out of a solid is looked for at these distances, in radii, and is taken at this speed.
const ESCAPE_DISTANCES: [f32; 9] = [0.4, 1.0, 2.0, 3.0, 4.5, 7.0, 10.0, 15.0, 25.0];
const ESCAPE_SPEED: f32 = 3.0;

/// It feels its neighbours this often, in seconds.
const FLOCKING_INTERVAL: f32 = 0.08;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Flier {
    velocity: Vec3,
    trip: Trip,
    navigator: Navigator,
    review_in: f32,
    /// A box that its centre may move in without asking, and for how much longer.
    room: Option<(Bounds, f32)>,
    last_centre: Vec3,
    cruising_level: Option<f32>,
    /// It has been sent to a place, and stays at the height of that.
    keeps_height: bool,
    was_diving: Option<bool>,
    blocked_time: f32,
    /// The way out of a solid that it is in.
    exit: Option<Vec3>,
    is_trapped: bool,
    has_landed: bool,
    phase: f32,
    /// That of its neighbours, and the time until it feels them again.
    push: Vec3,
    flock_in: f32,
}

impl Locomotion for Flier {
    fn phase(&self) -> f32 {
        self.phase
    }

    fn set_phase(&mut self, phase: f32) {
        self.phase = phase;
    }

    /// Its feet, at the height at which it cruises.
    fn spot(&self, body: &Body) -> NavPoint {
        let feet = body.feet();
        let at = feet.with_y(self.cruising_level.map_or(feet.y, |level| level - body.shape.height * 0.5));
        NavPoint { triangle: NONE, at }
    }

    fn step(&mut self, drive: &Drive, pathing: Option<Pathing>) -> Option<Moved> {
        let Drive { body, intent, motion, volume, collision_mask: mask, around, .. } = *drive;
        if drive.push.is_none() && self.flock_in <= 0.0 {
            let keeps_apart = motion.keeps_spacing && intent.takes_room;
            self.push =
                if keeps_apart { separation(body, motion, around.crowd, self.phase) } else { Vec3::ZERO };
            self.flock_in = FLOCKING_INTERVAL * (0.75 + self.phase * 0.5);
        }
        let (dives, push) = ((drive.wants_contact)(), drive.push.unwrap_or(self.push));
        let (delta, review_scale) = (around.delta, drive.review_scale);
        let flight = Flight { body, intent, motion, mask, volume, dives, push, delta, review_scale };
        let step = self.fly(&flight, pathing.map(|pathing| (pathing.sky, pathing.rays)))?;
        self.flock_in -= around.delta;
        Some(Moved { step, occupant: intent.takes_room.then(|| as_occupant(body, step.feet, step.velocity)) })
    }

    fn has_momentum(&self) -> bool {
        self.cruising_level.is_some() || self.velocity != Vec3::ZERO
    }

    fn restart(&mut self) {
        *self = Self::new(self.phase);
    }

    fn trip(&self) -> Trip {
        self.trip
    }

    fn route(&self) -> Vec<Vec3> {
        self.navigator.ahead().to_vec()
    }

    fn is_aloft(&self) -> bool {
        true
    }

    fn climb(&self) -> f32 {
        self.velocity.y
    }

    fn is_trapped(&self) -> bool {
        self.is_trapped
    }
}

impl Flier {
    pub(crate) fn new(phase: f32) -> Self {
        Self { phase, ..Self::default() }
    }

    /// Without the sky, it does nothing and returns `None` unless the step needs no question asked.
    fn fly(&mut self, flight: &Flight, sky: Option<(&mut Sky, &mut dyn Rays)>) -> Option<Step> {
        let (centre, delta) = (flight.centre(), flight.delta);
        if !flight.intent.takes_room {
            return self.fall(flight, sky.map(|sky| sky.1));
        }
        let Some((sky, rays)) = sky else {
            let is_routine = self.review_in > 0.0
                && !self.navigator.is_searching()
                && self.exit.is_none()
                && !self.has_news(flight);
            let (velocity, progress) = is_routine.then(|| self.steer(flight))?;
            self.has_room(centre + velocity * delta).then_some(())?;
            self.blocked_time = 0.0;
            return Some(self.conclude(flight, velocity, progress));
        };
        // One that is outside its volume first finds its way into that.
        let entrance = flight
            .volume
            .filter(|volume| !volume.contains(centre))
            .map(|_| Goal::place(flight.confined(centre) - Vec3::Y * flight.half_height()));
        let homing = crate::locomotion::intent::Intent::go(
            entrance.unwrap_or(Goal::place(centre)),
            flight.motion.run_speed,
        );
        let flight = &if entrance.is_some() {
            Flight { intent: &homing, volume: None, dives: Some(true), ..*flight }
        } else {
            *flight
        };
        self.plan(flight, sky, rays);
        let tree = &mut sky.space(flight.radius(), flight.mask, flight.volume).0.tree;
        let (wanted, progress) = self.steer(flight);
        let velocity = self.avoid_collision(flight, wanted, tree, rays);
        let is_blocked =
            self.exit.is_none() && progress == Progress::Moving && velocity.length() < wanted.length() * 0.3;
        let before = self.blocked_time;
        self.blocked_time = if is_blocked { before + delta } else { 0.0 };
        if (before / SNAG_TIME).floor() < (self.blocked_time / SNAG_TIME).floor() {
            self.navigator.give_up_way();
        }
        self.is_trapped |= entrance.is_some() && progress == Progress::Unreachable;
        self.room = self.room.filter(|_| entrance.is_none());
        let step = self.conclude(
            flight,
            velocity,
            if self.blocked_time > STUCK_TIME { Progress::Stuck } else { progress },
        );
        Some(Step { became_stuck: before <= STUCK_TIME && self.blocked_time > STUCK_TIME, ..step })
    }

    fn has_new_goal(&self, flight: &Flight) -> bool {
        let Go::To(goal) = flight.intent.go else { return false };
        let tolerance = if goal.target().is_some() { JUMP_DISTANCE } else { 0.0 };
        self.trip.goal.distance(goal.at) > tolerance || self.trip.progress == Progress::Resting
    }

    fn has_news(&self, flight: &Flight) -> bool {
        self.has_new_goal(flight)
            || flight.dives != self.was_diving
            || flight.centre().distance(self.last_centre) > JUMP_DISTANCE
    }

    fn plan(&mut self, flight: &Flight, sky: &mut Sky, rays: &mut dyn Rays) {
        let (space, slots) = sky.space(flight.radius(), flight.mask, flight.volume);
        let (centre, is_due) = (flight.centre(), self.review_in <= 0.0 || self.has_news(flight));
        if centre.distance(self.last_centre) > JUMP_DISTANCE || self.has_landed {
            self.restart();
        }
        let goal = if let Go::To(goal) = flight.intent.go { Some(goal) } else { None };
        if goal.is_none()
            || self.has_new_goal(flight)
                && goal.is_some_and(|goal| {
                    goal.target().is_none() && goal.at.distance(self.trip.goal) > JUMP_DISTANCE
                })
        {
            self.navigator = Navigator::default();
        }
        if is_due {
            self.was_diving = flight.dives;
            if goal.is_none_or(|goal| goal.target().is_none()) {
                self.cruising_level = Some(flight.cruising_level(rays));
            }
            goal.iter()
                .filter(|_| self.exit.is_none())
                .for_each(|goal| self.navigator.review(goal, flight, space, slots, rays));
            // The fraction keeps those who started together from looking together.
            let wait = REVIEW_TIMES[usize::from(goal.is_some() && !self.navigator.is_straight())];
            let fraction = (centre.element_sum() * 97.0).fract().abs();
            let extra = if self.navigator.has_way() { flight.review_scale - 1.0 } else { 0.0 };
            self.review_in = wait * (0.8 + (0.4 + extra * 2.0) * fraction);
        }
        goal.iter().for_each(|goal| self.navigator.search_on(goal, centre, space, slots, rays));
    }

    fn has_room(&self, centre: Vec3) -> bool {
        self.room.is_some_and(|(room, time_left)| time_left > 0.0 && room.nearest(centre) == centre)
    }

    /// The velocity that it would have if it were alone and weightless.
    fn desire(&self, flight: &Flight) -> (Vec3, Progress) {
        let (centre, intent, braking) =
            (flight.centre(), flight.intent, flight.motion.fly_acceleration * BRAKING_SHARE);
        let climbs = !self.keeps_height && flight.dives != Some(true);
        let rise = self.cruising_level.filter(|_| climbs).map_or(0.0, |level| level - centre.y);
        let climb = if rise > 0.05 { (rise * 3.0).min(flight.motion.run_speed * 0.7) } else { 0.0 };
        match intent.go {
            Go::Nowhere | Go::Leap(_) => (Vec3::Y * climb, Progress::Resting),
            Go::Along(way) => (
                at_height(way * intent.speed, climb).clamp_length_max(intent.speed.max(climb)),
                Progress::Resting,
            ),
            Go::To(goal) => {
                let Some(lead) = self.navigator.lead(&goal, flight) else {
                    return (Vec3::ZERO, Progress::AwaitingRoute);
                };
                let (direction, distance) = (lead.point - centre).normalize_and_length();
                let within = ARRIVAL_DISTANCE.max(goal.within * f32::from(goal.target().is_none()))
                    + flight.push.length().min(1.0);
                let last_speed = if lead.end.is_some() { 0.0 } else { CORNER_SPEED };
                let speed = (last_speed * last_speed + 2.0 * braking * distance)
                    .sqrt()
                    .min(intent.speed)
                    .min(distance / flight.delta);
                lead.end
                    .filter(|_| distance <= within)
                    .map_or((direction * speed, Progress::Moving), |end| (Vec3::ZERO, end))
            }
        }
    }

    fn steer(&self, flight: &Flight) -> (Vec3, Progress) {
        let (desired, progress) = self.desire(flight);
        if flight.intent.gait == Gait::Shoved {
            return (desired.with_y(0.0), progress);
        }
        let wanted = (desired + flight.push).clamp_length_max(desired.length().max(flight.motion.walk_speed));
        (self.velocity.move_towards(wanted, flight.motion.fly_acceleration * flight.delta), progress)
    }

    /// The velocity itself if that touches nothing, and else the nearest that slides along.
    fn avoid_collision(
        &mut self,
        flight: &Flight,
        velocity: Vec3,
        tree: &mut Octree,
        rays: &mut dyn Rays,
    ) -> Vec3 {
        let (centre, radius, delta) = (flight.centre(), flight.radius(), flight.delta);
        if let Some(exit) = self.exit {
            self.exit = self.exit.filter(|_| exit.distance(centre) > ESCAPE_SPEED * delta);
            return ((exit - centre) / delta).clamp_length_max(ESCAPE_SPEED);
        }
        let steps = (velocity.length() * delta / tree.radius).ceil().clamp(1.0, 64.0);
        let mut is_free = |velocity: &Vec3| {
            (1..=steps as u32).map(|step| centre + velocity * delta * step as f32 / steps).all(|at| {
                if !self.has_room(at) {
                    self.room = tree.room_at(at, TRUST_TIME, rays).map(|room| (room, TRUST_TIME));
                }
                self.room.is_some() || tree.fits(at, radius, rays)
            })
        };
        if is_free(&velocity) {
            return velocity;
        }
        if !is_free(&Vec3::ZERO) {
            if !self.is_trapped || self.review_in <= delta {
                self.exit = way_out(centre, tree, rays);
                self.is_trapped = self.exit.is_none();
            }
            return Vec3::ZERO;
        }
        let (direct, speed) = (self.desire(flight).0.clamp_length_max(velocity.length()), velocity.length());
        let (across, up) = direct.normalize_or(Vec3::X).any_orthonormal_pair();
        let slides = Vec3::AXES.into_iter().map(|axis| velocity.reject_from_normalized(axis));
        let swerves =
            [up, across, -across, -up].map(|side| (direct * 0.5 + side * speed).clamp_length_max(speed));
        let mut others =
            [direct].into_iter().chain(slides.filter(|slide| slide.length() > speed * 0.3)).chain(swerves);
        others
            .find(|other| {
                tree.fits(centre + other * delta, radius, rays)
                    && tree.fits(centre + other * delta * 0.5, radius, rays)
            })
            .unwrap_or(Vec3::ZERO)
    }

    fn fall(&mut self, flight: &Flight, rays: Option<&mut dyn Rays>) -> Option<Step> {
        let (centre, delta) = (flight.centre(), flight.delta);
        if self.has_landed {
            return Some(self.conclude(flight, Vec3::ZERO, Progress::Resting));
        }
        let (rays, mask) = (rays?, flight.mask.max(1));
        let fastest = if flight.volume.is_some_and(|volume| volume.contains(centre)) {
            SINKING_SPEED
        } else {
            f32::MAX
        };
        let mut velocity = at_height(
            flat(self.velocity) * (1.0 - delta).max(0.0),
            (self.velocity.y - GRAVITY * delta).max(-fastest),
        );
        let ahead =
            at_height(flat(velocity) * delta + flat(velocity).normalize_or_zero() * flight.radius(), 0.0);
        if !rays.is_clear(centre, centre + ahead, mask) {
            velocity *= Vec3::Y;
        }
        let feet = centre + velocity * delta - Vec3::Y * flight.half_height();
        if let Some(ground) = rays.obstacle(centre, feet, mask) {
            (velocity.y, self.has_landed) =
                (((ground.y + flight.half_height() - centre.y) / delta).min(0.0), true);
        }
        Some(self.conclude(flight, velocity, Progress::Resting))
    }

    fn conclude(&mut self, flight: &Flight, velocity: Vec3, progress: Progress) -> Step {
        let (body, intent, delta) = (flight.body, flight.intent, flight.delta);
        (self.velocity, self.last_centre, self.trip.progress) =
            (velocity, flight.centre() + velocity * delta, progress);
        self.review_in -= delta;
        self.room.iter_mut().for_each(|room| room.1 -= delta);
        self.keeps_height &= intent.face_at_rest.is_none();
        if let Go::To(goal) = intent.go {
            (self.trip.goal, self.keeps_height) = (goal.at, goal.target().is_none());
            let reach = (velocity.length() * delta).max(flight.radius() * 0.25);
            if self.navigator.ahead().first().is_some_and(|point| point.distance(self.last_centre) <= reach) {
                self.navigator.pass_point();
            }
        }
        let facing = match intent.face_at_rest {
            _ if intent.gait == Gait::Forwards
                && progress != Progress::Arrived
                && intent.go != Go::Nowhere
                && flat(velocity).length() > intent.speed * 0.3 =>
            {
                flat(velocity)
            }
            Some(point) => flat(point - body.origin),
            None => Vec2::ZERO,
        };
        Step {
            velocity: flat(velocity),
            feet: body.feet() + velocity * delta,
            yaw: turned(body.yaw, facing, flight.motion, delta),
            footing: Footing::Flying,
            may_climb: false,
            became_stuck: false,
            reached_link: false,
        }
    }
}

/// The nearest free place, upward first. One whose centre is in the open does not leave through a wall.
fn way_out(centre: Vec3, tree: &mut Octree, rays: &mut dyn Rays) -> Option<Vec3> {
    let ways = (0..27)
        .rev()
        .map(|it| IVec3::new(it % 3, it / 9, it / 3 % 3) - 1)
        .filter(|way| way.abs().element_sum() % 2 == 1);
    let ways = [IVec3::Y].into_iter().chain(ways).map(|way| way.as_vec3().normalize());
    let (radius, mask) = (tree.radius, tree.mask);
    let places = ESCAPE_DISTANCES
        .into_iter()
        .flat_map(|distance| ways.clone().map(move |way| centre + way * distance * radius));
    let is_buried = !rays.is_clear(centre, centre + Vec3::Y * 1e-2, mask);
    places
        .into_iter()
        .find(|at| tree.fits(*at, radius * 1.15, rays) && (is_buried || rays.is_clear(centre, *at, mask)))
}
