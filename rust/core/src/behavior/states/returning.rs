//! Going back to its post: its patrol route if it has one, or else its home.

use crate::behavior::blackboard::{Blackboard, Home};
use crate::behavior::context::TickContext;
use crate::behavior::events::Event;
use crate::behavior::state::{Decision, State};
use crate::locomotion::{Goal, Intent, Progress};
use crate::math::{at_height, flat_distance, forward_of, yaw_between};

/// It is at home within this many metres, and faces as it did within this many radians.
const AT_HOME: f32 = 0.3;
const FACING_TOLERANCE: f32 = 0.02;

#[derive(Default)]
pub(crate) struct Returning;

impl State for Returning {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        let (body, motion) = (context.body, &context.config.motion);
        let home = blackboard.post.home.unwrap_or(Home { at: body.feet(), yaw: None });
        let post = blackboard.post.route.next_point().map_or(home, |at| Home { at, yaw: None });
        let walk = Intent::go(
            Goal::place(post.at),
            if blackboard.post.is_leashed { motion.run_speed } else { motion.walk_speed },
        );
        if !context.trip.has_ended_at(post.at) {
            return Decision::Act(walk);
        }
        if let Some(yaw) = post.yaw.filter(|yaw| {
            context.trip.progress == Progress::Arrived && yaw_between(body.yaw, *yaw).abs() > FACING_TOLERANCE
        }) && flat_distance(post.at, body.origin) < AT_HOME
        {
            return Decision::Act(Intent {
                face_at_rest: Some(body.origin + at_height(forward_of(yaw), 0.0)),
                ..walk
            });
        }
        if context.trip.progress == Progress::Unreachable && blackboard.post.route.is_empty() {
            // Otherwise its leash would never let it fight again.
            blackboard.post.home = Some(Home { at: body.feet(), yaw: None });
        }
        if std::mem::take(&mut blackboard.post.is_leashed) && context.config.hunt.heals_on_return {
            blackboard.events.push_back(Event::Recovered);
        }
        let reason = if context.trip.progress == Progress::Arrived {
            "is back at its post"
        } else {
            context.trip.outcome()
        };
        Decision::finished(reason)
    }
}
