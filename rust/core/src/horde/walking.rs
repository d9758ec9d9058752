//! The stride of a member that walks. This runs on any thread.

use super::context::{Context, Terrain};
use super::events::Request;
use super::footing::find_footing;
use super::routing::{adjust_clearance, may_swerve, way_to_goal};
use super::rows::{Cue, GOES_FIRST, HAS_NO_GOAL, HOLDS_GROUND, Member, Motion, Route};
use super::spacing::{Passage, Passing, as_neighbour, keep_apart};
use crate::base::math::{at_height, flat};
use crate::locomotion::{CLOSING_IN_DISTANCE, Gait, Go, Goal, Intent, Jump, Progress};
use crate::rules::doors::DoorAhead;
use crate::world::nav::mesh::{NONE, NavPoint};
use crate::world::nav::path::PathEnd;
use glam::{Vec2, Vec3};

/// In metres a second squared.
const ACCELERATION: f32 = 24.0;
/// A stride is steady if the velocity changes by less than this, in metres a second.
const STEADY_CHANGE: f32 = 0.3;
/// It faces the way that it wants to go, unless it moves faster than this, in metres a second.
const FACING_SPEED: f32 = 1.0;
/// This is added to the way that is left to a place, so that those who hunt go first.
const ERRAND: f32 = 1e4;
/// The share of the ground's error that it forgets in a metre.
const ERROR_FADE: f32 = 0.5;
/// A door is within this many metres of one whom it stops.
const DOOR_REACH: f32 = 1.0;
/// A place that others stand on counts as reached from this many metres, after a wait of this many seconds.
const CROWDED_ARRIVAL: (f32, f32) = (3.0, 0.5);
/// It is stuck after so many seconds against a wall, or behind others on its way to a place.
const WALL_PATIENCE: f32 = 2.0;
const QUEUE_PATIENCE: f32 = 10.0;
/// One who is opposed, and has more than this many metres to go, turns to its right, so that two crowds pass.
/// It turns by so many radians a second, up to this many.
const BARGING_DISTANCE: f32 = 10.0;
const VEERING_RATE: f32 = 3.0;
const WIDEST_VEER: f32 = 1.3;
/// In a narrow street they would still stand for ever, so after this many seconds it walks through.
const BARGING_DELAY: f32 = 6.0;
/// One who closes in on its target asks to look ahead once in so many ticks.
const FEEL_TICKS: u32 = 4;

pub(super) fn walk(
    motion: &mut Motion,
    member: &mut Member,
    (context, terrain): (&Context, Terrain),
    ask: &mut impl FnMut(Request),
) {
    if let Go::Leap(leap) = member.intent.go {
        (member.route, member.intent.go) =
            (Route::Jumping(Box::new(Jump::leap(motion.feet, leap))), Go::Nowhere);
    }
    if matches!(member.route, Route::Jumping(_)) {
        return jump(motion, member, context);
    }
    if !find_footing(motion, member, context, terrain) {
        return;
    }
    let (time, settings, intent) = (context.stride_time(motion), &context.config.motion, member.intent);
    member.route_in -= time;
    let mut wanted;
    (wanted, motion.remaining) = match intent.go {
        _ if member.has_no_ground => {
            member.progress = Progress::Unreachable;
            (Vec2::ZERO, HOLDS_GROUND)
        }
        Go::To(goal) if goal.target().is_some() => way_to_goal(member, &goal, time, (context, terrain), ask),
        Go::To(goal) if !member.trip().has_ended_at(goal.at) => {
            let (velocity, remaining) = way_to_goal(member, &goal, time, (context, terrain), ask);
            if member.length_ahead < f32::INFINITY && !matches!(member.route, Route::Unknown) {
                member.distance_left = remaining + member.length_ahead;
            }
            (velocity, remaining + ERRAND)
        }
        Go::Along(way) => (way * intent.speed, if intent.gait == Gait::Forwards { GOES_FIRST } else { 0.0 }),
        _ => (Vec2::ZERO, if intent.holds_ground { HOLDS_GROUND } else { HAS_NO_GOAL }),
    };
    let (mut velocity, mut is_queueing) = (wanted, false);
    if !intent.gait.is_headlong() && intent.takes_room && !member.has_no_ground {
        let may_barge = motion.remaining > BARGING_DISTANCE;
        if member.veering > 0.0 && member.opposed_time <= BARGING_DELAY && may_barge {
            wanted = Vec2::from_angle(member.veering).rotate(wanted);
        }
        let free = wanted.clamp_length_max(flat(motion.velocity).length() + ACCELERATION * time.max(0.05));
        velocity = if settings.keeps_spacing {
            let room = [settings.spacing, context.body.shape.height, time];
            let passing = Passing {
                may_circle: may_swerve(member),
                leaves_heap: member.leaves_heap,
                barges: member.opposed_time > BARGING_DELAY && may_barge,
            };
            let Passage { velocity, meets_agent, is_opposed, veers, leaves_heap } =
                keep_apart(&as_neighbour(motion, context), free, passing, room, context.grid(motion));
            member.leaves_heap = leaves_heap;
            member.veering =
                (member.veering + VEERING_RATE * if veers { time } else { -time }).clamp(0.0, WIDEST_VEER);
            member.opposed_time =
                (member.opposed_time + if is_opposed { time } else { -time }).clamp(0.0, BARGING_DELAY * 1.2);
            motion.course = motion.course.with(motion.facing, veers && may_barge);
            // One who stands on its place is not gone round.
            member.rounds_agent =
                meets_agent && !(ERRAND..ERRAND + CROWDED_ARRIVAL.0).contains(&motion.remaining);
            velocity
        } else {
            free
        };
        is_queueing = velocity.dot(free) < free.length_squared() * 0.5;
    }
    let covered = if velocity == Vec2::ZERO { 1.0 } else { slide(member, velocity * time, context) };
    adjust_clearance(member, motion, [is_queueing, covered < 0.9], time);
    if let Go::To(goal) = &intent.go {
        let is_walled = covered < 0.5 && wanted != Vec2::ZERO;
        if is_walled || member.door.is_some() {
            wait_at_door(member, wanted, context, ask);
        }
        if member.progress == Progress::Moving {
            judge_progress(member, goal, motion.remaining, [is_queueing, is_walled], time);
        }
    }
    let end = if member.spot.triangle == NONE {
        member.spot.at
    } else {
        terrain.ground.feet(member.spot) + Vec3::Y * member.ground_error
    };
    let last = std::mem::replace(&mut motion.velocity, (end - motion.feet) / time);
    member.is_steady = last.distance_squared(motion.velocity) < STEADY_CHANGE * STEADY_CHANGE && !is_queueing;
    if motion.velocity.length_squared() < 1e-4 {
        motion.velocity = Vec3::ZERO;
    }
    if motion.velocity != Vec3::ZERO {
        if !context.map.nav.has_floor() {
            ask(Request::KeepOffLedges);
        } else if motion.remaining < CLOSING_IN_DISTANCE
            && context.tick.wrapping_add(motion.id.0) % FEEL_TICKS < motion.stride_ticks.into()
        {
            ask(Request::Feel);
        }
    }
    if let Some(way) = way_to_face(motion, member, &intent, [wanted, velocity]).try_normalize() {
        motion.facing = turn(motion.facing, way, settings.turn_speed.to_radians() * time);
    }
}

/// Returns the share of the step that the floor allowed.
#[inline]
fn slide(member: &mut Member, step: Vec2, context: &Context) -> f32 {
    let from = member.spot;
    member.spot = match context.map.nav.mesh_under(from) {
        Some(mesh) => mesh.slide(from, step, context.stepping),
        None => NavPoint { at: from.at + at_height(step, 0.0), ..from },
    };
    // Each triangle has a lift of its own, and what was right on the last could put it under the ground.
    if member.spot.triangle != from.triangle {
        member.ground_error = member.ground_error.max(0.0);
    }
    member.ground_error *= (1.0 - step.abs().element_sum() * ERROR_FADE).max(0.0);
    let covered = flat(member.spot.at - from.at).dot(step) / step.length_squared();
    if covered < 0.5 {
        member.route_in = member.route_in.min(0.1);
    }
    covered
}

#[cold]
fn wait_at_door(member: &mut Member, wanted: Vec2, context: &Context, ask: &mut impl FnMut(Request)) {
    let (nav, spot, direction) = (&context.map.nav, member.spot, wanted.normalize_or_zero());
    let find = || {
        let mesh = nav.mesh_under(spot).filter(|_| nav.barriers_seen.has_door())?;
        let ahead = spot.at + at_height(direction * DOOR_REACH, 0.0);
        // A wall beside a door stops it too.
        let [shut, open] =
            [context.stepping, context.access].map(|access| mesh.slide(spot, direction * DOOR_REACH, access));
        (open.at.distance(shut.at) > 0.05).then_some(())?;
        mesh.door_along([spot.at, ahead])
    };
    let Some(found) = find() else { return member.door = None };
    let door = member.door.get_or_insert_with(|| Box::new(DoorAhead::new(found, direction)));
    (**door, member.progress) = (DoorAhead::new(found, direction), Progress::Queueing);
    if door.asks_to_open(&context.config.motion) {
        ask(Request::OpenDoor);
    }
}

#[inline]
fn judge_progress(
    member: &mut Member,
    goal: &Goal,
    remaining: f32,
    [is_queueing, is_walled]: [bool; 2],
    time: f32,
) {
    member.held_time = (member.held_time + if is_queueing || is_walled { time } else { -time }).max(0.0);
    let (held, is_place) = (member.held_time, goal.target().is_none());
    member.progress = match () {
        _ if is_queueing
            && is_place
            && remaining - ERRAND <= CROWDED_ARRIVAL.0
            && held > CROWDED_ARRIVAL.1 =>
        {
            Progress::Arrived
        }
        // On the way to a goal, a queue is only slow.
        _ if is_queueing && is_place && held > QUEUE_PATIENCE && member.length_ahead == f32::INFINITY => {
            Progress::Stuck
        }
        _ if is_queueing
            && is_place
            && held > WALL_PATIENCE
            && matches!(member.route, Route::End(_, PathEnd::Short))
            && member.length_ahead < f32::INFINITY =>
        {
            Progress::Unreachable
        }
        _ if is_queueing => Progress::Queueing,
        _ if is_walled && held > WALL_PATIENCE => Progress::Stuck,
        _ => Progress::Moving,
    };
}

#[inline]
fn way_to_face(motion: &Motion, member: &Member, intent: &Intent, [wanted, velocity]: [Vec2; 2]) -> Vec2 {
    let is_under_way = velocity.length_squared() > FACING_SPEED * FACING_SPEED;
    match (&member.door, intent.face_at_rest) {
        (Some(door), _) => door.direction,
        _ if intent.gait == Gait::Forwards && wanted != Vec2::ZERO => {
            wanted + velocity * f32::from(is_under_way)
        }
        (_, Some(point)) => flat(point - motion.feet),
        _ => Vec2::ZERO,
    }
}

/// A limit of 0 is none.
#[inline]
fn turn(facing: Vec2, to: Vec2, most: f32) -> Vec2 {
    // The chord stands in for the angle, which would cost an arc cosine in every stride.
    if most == 0.0 || facing.distance_squared(to) <= most * most {
        return to;
    }
    Vec2::from_angle(most.copysign(facing.perp_dot(to))).rotate(facing).normalize()
}

fn jump(motion: &mut Motion, member: &mut Member, context: &Context) {
    let Route::Jumping(jump) = &mut member.route else { return };
    motion.set_stride(1);
    let to = jump.advance(context.world.delta);
    if let Some(duration) = jump.duration().filter(|_| jump.is_starting()) {
        motion.cue = Cue::Jump(Cue::jump_steps(duration));
    }
    motion.velocity = (to - motion.feet) / context.world.delta;
    motion.facing = flat(motion.velocity).normalize_or(motion.facing);
    (member.spot, member.progress) = (NavPoint { triangle: NONE, at: to }, Progress::CrossingLink);
    if jump.has_landed() {
        (member.route, member.route_in) = (Route::Unknown, 0.0);
    }
}
