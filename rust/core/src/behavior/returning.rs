//! Going back to its post: its patrol route if it has one, or else its home.

use super::blackboard::Blackboard;
use super::patrol::PatrolRoute;
use super::state::{Decision, StateId};
use super::{Event, TickContext};
use crate::config::Config;
use crate::locomotion::{Goal, Intent, Progress};
use crate::math::{at_height, flat_distance, forward_of, yaw_between};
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
    route: &PatrolRoute,
    point: Vec3,
    beyond: f32,
    config: &Config,
) -> bool {
    config.hunt.leash_distance == 0.0 || {
        let distance = route
            .distance_to(point, config.roam.patrol_mode)
            .or(home.map(|home| flat_distance(home.at, point)));
        distance.is_none_or(|distance| distance <= config.hunt.leash_distance + beyond)
    }
}

/// Whether one more step towards this point would take it past the end of its leash.
pub(super) fn is_held_back(point: Vec3, blackboard: &Blackboard, context: &TickContext) -> bool {
    let next = || context.body.feet().move_towards(point, 0.3);
    context.config.hunt.leash_distance > 0.0
        && !within_leash(blackboard.home, &blackboard.route, next(), 0.0, context.config)
}

/// Whether someone who stands there could be fought without the leash running out again.
pub(super) fn is_worth_going(
    point: Vec3,
    (home, given_up_at): (Option<Home>, Option<Vec3>),
    route: &PatrolRoute,
    config: &Config,
) -> bool {
    config.hunt.leash_distance == 0.0
        || within_leash(home, route, point, config.combat.longest_range() - 0.3, config)
            && given_up_at.is_none_or(|at| at.distance(point) > 1.0)
}

pub(super) fn update(blackboard: &mut Blackboard, context: &TickContext) -> Decision {
    let (body, motion) = (context.body, &context.config.motion);
    let home = blackboard.home.unwrap_or(Home { at: body.feet(), yaw: None });
    let post = blackboard.route.next_point().map_or(home, |at| Home { at, yaw: None });
    let walk = Intent::go(
        Goal::place(post.at),
        if blackboard.is_leashed { motion.run_speed } else { motion.walk_speed },
    );
    if !context.trip.has_ended_at(post.at) {
        return Ok(walk);
    }
    if let Some(yaw) = post
        .yaw
        .filter(|yaw| context.trip.progress == Progress::Arrived && yaw_between(body.yaw, *yaw).abs() > 0.02)
        && flat_distance(post.at, body.origin) < 0.3
    {
        return Ok(Intent { face_at_rest: Some(body.origin + at_height(forward_of(yaw), 0.0)), ..walk });
    }
    if context.trip.progress == Progress::Unreachable && blackboard.route.is_empty() {
        // Otherwise its leash would never let it fight again.
        blackboard.home = Some(Home { at: body.feet(), yaw: None });
    }
    if std::mem::take(&mut blackboard.is_leashed) && context.config.hunt.heals_on_return {
        blackboard.events.push_back(Event::Recovered);
    }
    let reason = if context.trip.progress == Progress::Arrived {
        "is back at its post"
    } else {
        context.trip.outcome()
    };
    Err((if blackboard.route.is_empty() { StateId::Idle } else { StateId::Patrol }, reason))
}
