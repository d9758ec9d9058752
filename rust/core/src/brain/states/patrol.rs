//! Walking a patrol route.

use super::march::March;
use crate::base::math::flat_distance;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::state::{Decision, State};
use crate::locomotion::{Goal, Intent};
use serde::{Deserialize, Serialize};

/// A point that only shapes a curve is left behind from this far, without slowing down. In metres.
const PASSING_DISTANCE: f32 = 0.4;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Patrol {
    wait_left: Option<f32>,
    #[serde(default)]
    march: March,
}

impl State for Patrol {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if blackboard.post.route().is_one_way {
            return self.march.update(blackboard, context);
        }
        let (route, roam) = (blackboard.post.route_mut(), &context.config.roam);
        let Some(&point) = route.points.get(route.index) else {
            return Decision::finished("the patrol route is gone");
        };
        let passing = !point.is_stop && flat_distance(point.at, context.body.origin) <= PASSING_DISTANCE;
        if self.wait_left.is_none() && (passing || context.trip.has_ended_at(point.at)) {
            self.wait_left = Some(if point.is_stop { roam.patrol_wait_time } else { 0.0 });
        }
        match &mut self.wait_left {
            Some(wait_left) if *wait_left > 0.0 => {
                *wait_left -= context.delta;
                return Decision::REST;
            }
            Some(_) => {
                self.wait_left = None;
                route.advance(roam.patrol_mode, &mut blackboard.random);
            }
            None => {}
        }
        Decision::Act(Intent::go(Goal::place(route.points[route.index].at), context.config.motion.walk_speed))
    }
}
