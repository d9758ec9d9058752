//! Going back to its post: its patrol route if it has one, or else its home.

use super::state::Decision;
use super::{Event, Facts, Mind, StateId, patrol};
use crate::math::{at_height, flat_distance, forward_of, yaw_between};
use crate::motion::{Goal, Intent, Progress};
use crate::rules::Rules;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Home {
    pub at: Vec3,
    pub yaw: Option<f32>,
}

/// Whether a point is no more than `beyond` outside the leash.
#[inline]
pub(super) fn within_leash(
    home: Option<Home>,
    route: &patrol::Route,
    point: Vec3,
    beyond: f32,
    rules: &Rules,
) -> bool {
    rules.hunt.leash_distance == 0.0 || {
        let distance = route
            .distance_to(point, rules.roam.patrol_mode)
            .or(home.map(|home| flat_distance(home.at, point)));
        distance.is_none_or(|distance| distance <= rules.hunt.leash_distance + beyond)
    }
}

/// Whether one more step towards this point would take it past the end of its leash.
pub(super) fn is_held_back(point: Vec3, mind: &Mind, facts: &Facts) -> bool {
    let next = || facts.body.feet().move_towards(point, 0.3);
    facts.rules.hunt.leash_distance > 0.0 && !within_leash(mind.home, &mind.route, next(), 0.0, facts.rules)
}

/// Whether someone who stands there could be fought without the leash running out again.
pub(super) fn is_worth_going(
    point: Vec3,
    (home, given_up_at): (Option<Home>, Option<Vec3>),
    route: &patrol::Route,
    rules: &Rules,
) -> bool {
    rules.hunt.leash_distance == 0.0
        || within_leash(home, route, point, rules.combat.longest_range() - 0.3, rules)
            && given_up_at.is_none_or(|at| at.distance(point) > 1.0)
}

pub(super) fn update(mind: &mut Mind, facts: &Facts) -> Decision {
    let (body, motion) = (facts.body, &facts.rules.motion);
    let home = mind.home.unwrap_or(Home { at: body.feet(), yaw: None });
    let post = mind.route.next_point().map_or(home, |at| Home { at, yaw: None });
    let walk =
        Intent::go(Goal::place(post.at), if mind.is_leashed { motion.run_speed } else { motion.walk_speed });
    if !facts.trip.has_ended_at(post.at) {
        return Ok(walk);
    }
    if let Some(yaw) = post
        .yaw
        .filter(|yaw| facts.trip.progress == Progress::Arrived && yaw_between(body.yaw, *yaw).abs() > 0.02)
        && flat_distance(post.at, body.origin) < 0.3
    {
        return Ok(Intent { face_at_rest: Some(body.origin + at_height(forward_of(yaw), 0.0)), ..walk });
    }
    if facts.trip.progress == Progress::Unreachable && mind.route.is_empty() {
        // Otherwise its leash would never let it fight again.
        mind.home = Some(Home { at: body.feet(), yaw: None });
    }
    if std::mem::take(&mut mind.is_leashed) && facts.rules.hunt.heals_on_return {
        mind.events.push_back(Event::Recovered);
    }
    let reason =
        if facts.trip.progress == Progress::Arrived { "is back at its post" } else { facts.trip.outcome() };
    Err((if mind.route.is_empty() { StateId::Idle } else { StateId::Patrol }, reason))
}
