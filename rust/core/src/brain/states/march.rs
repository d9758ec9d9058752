//! Walking along a lane or to a goal, once. It is the patrol state, on a route that has an end.

use crate::base::math::{flat, flat_distance};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::brain::state::Decision;
use crate::locomotion::{Goal, Intent, Progress};
use crate::rules::leash::{Destination, Home};
use glam::Vec3;
use serde::{Deserialize, Serialize};

// All in metres.
/// A point of a lane is left behind from this far, so that a crowd need not squeeze through it.
const PASSING_RADIUS: f32 = 0.5;
/// A navmesh ends up to this far before a goal that is larger than a person.
const WALL_SLACK: f32 = 1.0;
const LARGE_RADIUS: f32 = 0.55;
/// One whom others hold up this near to a stop has got there.
const CROWD_SLACK: f32 = 3.0;
/// A stop that is higher or lower than this is on another floor.
const STOREY: f32 = 2.5;
/// Two stops within this distance are one case of being stuck.
const SAME_PLACE: f32 = 1.5;
/// It tries again after this many seconds.
const RETRY_TIME: f32 = 0.4;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct March {
    retry_in: f32,
    /// Where it last could not go on, and whether it has said so.
    held_at: Option<Vec3>,
    has_complained: bool,
}

fn has_reached(stop: Destination, context: &TickContext) -> bool {
    let TickContext { body, nav, spot, access, trip, config, .. } = *context;
    let (way, distance) = flat(stop.at - body.origin).normalize_and_length();
    let gap = distance - stop.radius - body.shape.radius;
    let rest = (gap - if stop.radius > LARGE_RADIUS { WALL_SLACK } else { 0.0 }).max(0.0);
    let is_as_near_as_it_gets =
        || trip.has_ended_at(stop.at) && rest <= CROWD_SLACK && nav.has_floor_along(spot, way * rest, access);
    (gap <= 0.0 || is_as_near_as_it_gets())
        && (config.motion.flies() || (stop.at.y - body.feet().y).abs() < STOREY + stop.radius)
}

impl March {
    pub fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        let feet = context.body.feet();
        // Its leash is measured from where it leaves its way.
        blackboard.post.home = Some(Home { at: feet, yaw: None });
        let route = blackboard.post.route_mut();
        if route.index == 0 && context.trip.progress == Progress::Resting {
            route.join(feet);
        }
        let widened = |stop: Destination| Destination {
            radius: if stop.radius == 0.0 { PASSING_RADIUS } else { stop.radius },
            ..stop
        };
        while route.leads_on()
            && route.stop(route.index).is_some_and(|stop| has_reached(widened(stop), context))
        {
            route.index += 1;
            blackboard.events.extend((!route.leads_on()).then_some(Event::Arrived));
        }
        let Some(Destination { at, .. }) = route.stop(route.index) else {
            return Decision::finished("its goal is gone");
        };
        if route.leads_on() && self.retry_in <= 0.0 && context.trip.has_ended_at(at) {
            blackboard.events.extend(self.give_up(feet, context.trip.progress));
            return Decision::REST;
        }
        self.retry_in = (self.retry_in - context.delta).max(0.0);
        if self.retry_in > 0.0 {
            return Decision::REST;
        }
        Decision::Act(Intent::go(Goal::place(at), context.config.motion.walk_speed))
    }

    /// A slow queue also ends a trip, so one who is only held up has to be so twice in one place.
    fn give_up(&mut self, feet: Vec3, progress: Progress) -> Option<Event> {
        let is_same_place = self.held_at.is_some_and(|at| flat_distance(at, feet) < SAME_PLACE);
        if !is_same_place {
            (self.held_at, self.has_complained) = (Some(feet), false);
        }
        let is_cut_off = progress == Progress::Unreachable;
        self.retry_in = if is_cut_off { RETRY_TIME } else { 0.0 };
        let complains = (is_cut_off || is_same_place) && !std::mem::replace(&mut self.has_complained, true);
        complains.then_some(if is_cut_off { Event::CutOff } else { Event::Stuck })
    }
}
