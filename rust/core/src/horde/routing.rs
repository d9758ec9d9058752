//! Which way an enemy of a horde goes. Most read it from a search that all share.

use super::context::Context;
use super::enemy::{Mind, Motion, Route};
use super::events::Request;
use crate::behavior::StateId;
use crate::ids::ActorId;
use crate::locomotion::Jump;
use crate::math::flat;
use crate::nav::path::{Heading, Path};
use glam::Vec2;
use std::ops::Range;

/// A route is looked at again after this many seconds, and this many more for each metre to go.
const LEAST_INTERVAL: f32 = 0.15;
const INTERVAL_PER_METRE: f32 = 0.02;
const LONGEST_INTERVAL: f32 = 1.5;
/// A corner or a link counts as reached from this many metres.
const CORNER_REACH: f32 = 0.5;
/// In metres, and metres a second.
const WIDEST_BERTH: f32 = 7.0;
const BERTH_GROWTH: f32 = 3.0;
const BERTH_DECAY: f32 = 0.25;
const CIRCLING_GROWTH: f32 = 60.0;
const CIRCLING_DECAY: f32 = 1.0;
/// Nearer and further than this, in metres, it goes straight for its goal.
const CIRCLING_DISTANCES: Range<f32> = 3.0..40.0;
/// It aims at most about 70 degrees beside a corner.
const WIDEST_SINE: f32 = 0.94;
/// Further than this many metres, a shared search is cheaper than a look at the straight line.
const STRAIGHT_RANGE: f32 = 12.0;

/// The name of the search that leads to its goal, and whether that goal is where a foe is now.
pub(super) fn search_key(mind: &Mind) -> (ActorId, bool) {
    // All who heard one noise share a search for its place.
    let place = || {
        ActorId(
            mind.goal.to_array().iter().fold(0, |hash, part| (hash << 20) ^ u64::from(part.to_bits()))
                | 1 << 62,
        )
    };
    mind.target.map_or_else(|| (place(), false), |target| (target, mind.unsensed_time <= 0.0))
}

/// The direction in which to walk, and how far there is to go.
pub(super) fn way_to_goal(
    mind: &mut Mind,
    speed: f32,
    context: &Context,
    ask: &mut impl FnMut(Request),
) -> (Vec2, f32) {
    let (here, goal) = (flat(mind.spot.at), flat(mind.goal));
    let is_at_corner = matches!(mind.route, Route::Corner(corner, ..) if corner.distance_squared(here) < (CORNER_REACH + mind.berth * 1.1).powi(2));
    if mind.route_in <= 0.0 || is_at_corner {
        let distance = goal.distance(here);
        match read_route(mind, distance, context) {
            Some(route) => {
                // The berth that it gave a corner is no reason to circle its goal, nor the other way round.
                mind.berth *= f32::from(route.bend().is_some() == mind.route.bend().is_some());
                (mind.route, mind.route_in) = (route, interval(distance));
            }
            None => ask(Request::Path),
        }
    }
    let (point, beyond) = match mind.route {
        // Off a server's floor nothing would stop it at a wall.
        Route::Unknown if context.nav.has_server => (here, 0.0),
        Route::Corner(corner, beyond, _) => (corner, beyond),
        Route::Link(from, to) if flat(from).distance(here) < CORNER_REACH => {
            let feet = context.ground.feet(mind.spot);
            mind.route = Route::Jumping(Jump::new(feet, to + feet - mind.spot.at, speed));
            ask(Request::SurveyLink);
            (here, 0.0)
        }
        Route::Link(from, to) => (flat(from), from.distance(to) + flat(to).distance(goal)),
        _ => (goal, 0.0),
    };
    let distance = point.distance(here);
    let direction = (point - here) / distance.max(1e-3);
    let sine = match mind.route.bend() {
        Some(bend) => (mind.berth / distance.max(1e-3)).min(WIDEST_SINE).copysign(-bend),
        None if CIRCLING_DISTANCES.contains(&(distance + beyond)) => {
            WIDEST_SINE * mind.berth / WIDEST_BERTH * mind.hand
        }
        None => 0.0,
    };
    (Vec2::new((1.0 - sine * sine).sqrt(), sine).rotate(direction), distance + beyond)
}

/// A crowd whose members all aimed at one point would pass a corner in single file, and queue on one side of
/// its target. So one who is held up by others aims wider, and one who is held up by a wall aims closer again.
pub(super) fn adjust_berth(mind: &mut Mind, motion: &Motion, [by_others, by_wall]: [bool; 2], time: f32) {
    let share = (motion.id.0 % 16) as f32 / 15.0;
    let (widest, change) = match mind.route.bend() {
        Some(_) => (share, if by_others { BERTH_GROWTH } else { -BERTH_DECAY }),
        // One who stands is left to stand, or a crowd would never come to rest.
        None if by_others && motion.velocity.length_squared() > 1.0 => (share.midpoint(1.0), CIRCLING_GROWTH),
        None => (1.0, -CIRCLING_DECAY),
    };
    mind.berth = if by_wall {
        mind.berth * 0.5
    } else {
        (mind.berth + change * time).clamp(0.0, widest * WIDEST_BERTH)
    };
}

/// One who already aims far beside its goal would swerve away from it.
pub(super) fn may_swerve(mind: &Mind) -> bool {
    mind.route.bend().is_none() && mind.berth < WIDEST_BERTH * 0.75
}

fn interval(distance: f32) -> f32 {
    (LEAST_INTERVAL + distance * INTERVAL_PER_METRE).min(LONGEST_INTERVAL)
}

fn read_route(mind: &Mind, distance: f32, context: &Context) -> Option<Route> {
    let straight = || {
        (mind.state == StateId::Wander || context.is_straight_to(mind, mind.goal)).then_some(Route::Straight)
    };
    let shared = || {
        let mesh = context.nav.mesh_under(mind.spot)?;
        Some(
            match context.searches.heading(mesh, search_key(mind).0, context.access, mind.spot, mind.goal)? {
                Heading::Towards(corner, beyond, bend) => Route::Corner(corner, beyond, bend),
                Heading::Link(from, to) => Route::Link(from, to),
            },
        )
    };
    if distance < STRAIGHT_RANGE { straight().or_else(shared) } else { shared().or_else(straight) }
}

/// Keeps the first corner of a path that was planned for it alone.
pub(super) fn adopt(mind: &mut Mind, path: &Path) {
    let (here, ahead) = (mind.spot.at, path.ahead());
    let length = path.length_from(here);
    mind.route_in = interval(length) * 2.0;
    mind.route = match ahead {
        [] => Route::Corner(flat(here), 0.0, 0.0),
        [start, end, ..] if end.by_link => Route::Link(start.spot.at, end.spot.at),
        [first, second, ..] if flat(first.spot.at - here).length() < CORNER_REACH => {
            // It rounds the corner, and goes on far enough not to ask again at once.
            let onward = flat(second.spot.at - first.spot.at).clamp_length_max(CORNER_REACH * 3.0);
            Route::Corner(flat(first.spot.at) + onward, (length - onward.length()).max(0.0), 0.0)
        }
        [first, ..] => Route::Corner(flat(first.spot.at), length - first.spot.at.distance(here), 0.0),
    };
}
