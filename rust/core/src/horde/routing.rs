//! Which way a member goes. Most read it from a search that all share.

use super::context::{Context, Terrain};
use super::events::Request;
use super::rows::{Member, Motion, Route};
use crate::base::ids::ActorId;
use crate::base::math::flat;
use crate::locomotion::{Goal, Jump, Progress, arrival, arrival_distance};
use crate::world::nav::Planned;
use crate::world::nav::path::{Heading, Path};
use glam::{Vec2, Vec3};
use std::ops::Range;

/// A route is looked at again after this many seconds, and this many more for each metre to go.
const LEAST_INTERVAL: f32 = 0.15;
const INTERVAL_PER_METRE: f32 = 0.02;
const LONGEST_INTERVAL: f32 = 1.5;
/// A corner or a link counts as reached from this many metres.
const CORNER_REACH: f32 = 0.5;
/// Its last stride ends this many metres past the point of arrival, so that rounding never costs another.
const ARRIVAL_SLACK: f32 = 0.04;
/// In metres, and metres a second.
const WIDEST_CLEARANCE: f32 = 7.0;
const CLEARANCE_GROWTH: f32 = 3.0;
const CLEARANCE_DECAY: f32 = 0.25;
const CIRCLING_GROWTH: f32 = 60.0;
const CIRCLING_DECAY: f32 = 1.0;
/// Nearer and further than this, in metres, it goes straight for its goal.
const CIRCLING_DISTANCES: Range<f32> = 3.0..40.0;
/// It aims at most about 70 degrees beside a corner.
const WIDEST_SINE: f32 = 0.94;
/// After so many seconds behind nodes it turns away by so many radians a second, up to this many.
const BACKING_DELAY: f32 = 0.4;
const BACKING_RATE: f32 = 2.5;
const WIDEST_BACKING: f32 = 1.4;
/// Further than this many metres, a shared search is cheaper than a look at the straight line.
const STRAIGHT_RANGE: f32 = 12.0;

/// The name of the search that leads to a goal, and whether that goal is where a target is now.
pub(super) fn search_key(goal: &Goal) -> (ActorId, bool) {
    // All who heard one noise share a search for its place.
    let hash = || goal.at.to_array().iter().fold(0, |hash, part| (hash << 20) ^ u64::from(part.to_bits()));
    goal.quarry.unwrap_or_else(|| (ActorId(hash() >> 2 | 1 << 62), false))
}

/// The velocity that it wants for a stride of this many seconds, and how far there is to go.
pub(super) fn way_to_goal(
    member: &mut Member,
    goal: &Goal,
    time: f32,
    (context, terrain): (&Context, Terrain),
    ask: &mut impl FnMut(Request),
) -> (Vec2, f32) {
    let (here, mut speed) = (flat(member.spot.at), member.intent.speed);
    let is_at_corner = matches!(member.route, Route::Corner(corner, ..) if corner.distance_squared(here) < (CORNER_REACH + member.clearance * 1.1).powi(2));
    if member.route_in <= 0.0 || is_at_corner {
        let distance = flat(goal.at).distance(here);
        match read_route(member, goal, distance, context, terrain) {
            Some(route) => {
                // The room that it gave a corner is no reason to circle its goal, nor the other way round.
                member.clearance *= f32::from(route.bend().is_some() == member.route.bend().is_some());
                let is_settled = goal.target().is_none() && matches!(route, Route::Straight);
                (member.route, member.route_in) =
                    (route, if is_settled { LONGEST_INTERVAL } else { interval(distance) });
            }
            None => ask(Request::Path),
        }
    }
    let (point, beyond, end) = match member.route {
        // Off a server's floor nothing would stop it at a wall.
        Route::Unknown if context.map.nav.has_server => (here, 0.0, None),
        Route::Unknown | Route::Jumping(_) => (flat(goal.at), 0.0, None),
        Route::Straight => (flat(goal.at), 0.0, Some((goal.at, Default::default()))),
        Route::End(end, why) => (flat(end), 0.0, Some((end, why))),
        Route::Corner(corner, beyond, _) => (corner, beyond, None),
        Route::Link(from, to) if flat(from).distance(here) < CORNER_REACH => {
            member.route =
                take_off(member, [from, to], context, terrain).map_or(Route::Unknown, Route::Jumping);
            member.route_in = 0.0;
            ask(Request::SurveyLink);
            (here, 0.0, None)
        }
        Route::Link(from, to) => (flat(from), from.distance(to) + flat(to - goal.at).length(), None),
    };
    let distance = point.distance(here);
    member.progress = Progress::Moving;
    if let Some((end, why)) = end {
        let reach = arrival_distance(goal, end);
        if distance <= reach {
            member.progress = arrival(goal, end, why);
            return (Vec2::ZERO, distance);
        }
        speed = speed.min((distance - reach + ARRIVAL_SLACK) / time);
    }
    let direction = (point - here) / distance.max(1e-3);
    let sine = match member.route.bend() {
        Some(bend) => (member.clearance / distance.max(1e-3)).min(WIDEST_SINE).copysign(-bend),
        None if member.rounds_agent || CIRCLING_DISTANCES.contains(&(distance + beyond)) => {
            WIDEST_SINE * member.clearance
                / if member.keeps_left { WIDEST_CLEARANCE } else { -WIDEST_CLEARANCE }
        }
        None => 0.0,
    };
    let mut turn = Vec2::new((1.0 - sine * sine).sqrt(), sine);
    if member.rounds_agent && distance + beyond > CIRCLING_DISTANCES.start {
        turn = backing_out(member.held_time, sine).rotate(turn);
    }
    (turn.rotate(direction) * speed, distance + beyond)
}

/// Nodes do not make way, so one who is cupped by them turns further and further, until it follows their edge.
#[cold]
fn backing_out(held_time: f32, side: f32) -> Vec2 {
    Vec2::from_angle(((held_time - BACKING_DELAY) * BACKING_RATE).clamp(0.0, WIDEST_BACKING).copysign(side))
}

/// `None` if the link has gone since the route was read.
#[cold]
fn take_off(member: &Member, ends: [Vec3; 2], context: &Context, terrain: Terrain) -> Option<Box<Jump>> {
    let (feet, speed) = (
        terrain.ground.feet(member.spot) + Vec3::Y * member.ground_error,
        member.intent.speed.max(context.config.motion.run_speed),
    );
    let jumper = context
        .map
        .nav
        .mesh
        .as_ref()
        .map_or(Some(0), |mesh| Some(mesh.link_between(ends, context.access)?.jumper()))?;
    Some(Box::new(if jumper == 0 {
        Jump::new(feet, ends[1] + feet - member.spot.at, speed)
    } else {
        Jump::found(feet, ends, speed)
    }))
}

/// A crowd whose members all aimed at one point would pass a corner in single file, and queue on one side of
/// its target. So one who is held up by others aims wider, and one who is held up by a wall aims closer again.
pub(super) fn adjust_clearance(
    member: &mut Member,
    motion: &Motion,
    [by_others, by_wall]: [bool; 2],
    time: f32,
) {
    let share = (motion.id.0 % 16) as f32 / 15.0;
    let (widest, change) = match member.route.bend() {
        _ if by_others && member.rounds_agent => (1.0, CIRCLING_GROWTH),
        Some(_) => (share, if by_others { CLEARANCE_GROWTH } else { -CLEARANCE_DECAY }),
        // One who stands is left to stand, or a crowd would never come to rest.
        None if by_others && motion.velocity.length_squared() > 1.0 => (share.midpoint(1.0), CIRCLING_GROWTH),
        None => (1.0, -CIRCLING_DECAY),
    };
    member.clearance = if by_wall {
        member.clearance * 0.5
    } else {
        (member.clearance + change * time).clamp(0.0, widest * WIDEST_CLEARANCE)
    };
}

/// One who already aims far beside its goal would swerve away from it.
pub(super) fn may_swerve(member: &Member) -> bool {
    member.route.bend().is_none() && member.clearance < WIDEST_CLEARANCE * 0.75
}

fn interval(distance: f32) -> f32 {
    (LEAST_INTERVAL + distance * INTERVAL_PER_METRE).min(LONGEST_INTERVAL)
}

fn read_route(
    member: &Member,
    goal: &Goal,
    distance: f32,
    context: &Context,
    terrain: Terrain,
) -> Option<Route> {
    let straight = || context.is_straight_to(member, goal.at).then_some(Route::Straight);
    let shared = || {
        let (mesh, spot) = (context.map.nav.mesh_under(member.spot)?, member.spot);
        match terrain.searches.heading(mesh, search_key(goal).0, context.access, spot, goal.at)? {
            // Only a path of its own says what the end of the search is worth.
            Heading::Towards(corner, beyond, _) if corner.distance(flat(spot.at)) + beyond < CORNER_REACH => {
                None
            }
            Heading::Towards(corner, beyond, bend) => Some(Route::Corner(corner, beyond, bend)),
            Heading::Link(from, to) => Some(Route::Link(from, to)),
        }
    };
    if distance < STRAIGHT_RANGE { straight().or_else(shared) } else { shared().or_else(straight) }
}

/// Keeps the first corner of a path that was planned for it alone.
pub(super) fn adopt(member: &mut Member, path: &Path, planned: Planned) {
    let (here, ahead) = (member.spot.at, path.ahead());
    let length = path.length_from(here);
    member.route_in = interval(length) * 2.0;
    member.route = match ahead {
        _ if planned == Planned::Straight => Route::Straight,
        [] => Route::End(here, path.end),
        [last] if !path.is_partial() => Route::End(last.spot.at, path.end),
        [start, end, ..] if end.by_link => Route::Link(start.spot.at, end.spot.at),
        [first, second, ..] if flat(first.spot.at - here).length() < CORNER_REACH => {
            // It rounds the corner, and goes on far enough not to ask again at once.
            let onward = flat(second.spot.at - first.spot.at).clamp_length_max(CORNER_REACH * 3.0);
            Route::Corner(flat(first.spot.at) + onward, (length - onward.length()).max(0.0), 0.0)
        }
        [first, ..] => Route::Corner(flat(first.spot.at), length - first.spot.at.distance(here), 0.0),
    };
}
