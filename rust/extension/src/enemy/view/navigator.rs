//! The body's navigation agent node, with what has been shown on it.

use crate::space::{Mover, NavigationAgent};
use enemy_ai_core::agent::Agent;
use enemy_ai_core::base::math::flat_distance;
use enemy_ai_core::locomotion::{Progress, Step};
use glam::Vec3;
use godot::prelude::*;

/// A waypoint that has moved less than this since the last tick is the same one, in metres.
const SAME_WAYPOINT: f32 = 0.3;

pub struct Navigator {
    pub node: Gd<Node>,
    pub agent: Box<dyn NavigationAgent>,
    /// The `target_position` that we last set.
    pub shown_target: Vec3,
    /// The avoidance server is told where the body is.
    is_shown: bool,
    /// Only while something listens to the node.
    pub trip: Option<Box<Trip>>,
}

/// What the node's listeners have been told.
#[derive(Default)]
pub struct Trip {
    waypoints: Vec<Vec3>,
    reached: usize,
    finished_at: Option<Vec3>,
}

pub enum Milestone {
    NewPath(Vec3),
    Waypoint(Vec3),
    Finished { at_target: bool },
}

impl Navigator {
    pub fn new(agent: Box<dyn NavigationAgent>) -> Self {
        Self { shown_target: agent.target(), node: agent.node(), agent, is_shown: false, trip: None }
    }

    pub fn show_target(&mut self, at: Vec3) {
        self.shown_target = at;
        self.agent.set_target(at);
    }

    /// Call once a tick.
    #[inline]
    pub fn show_step(&self, mover: &dyn Mover, step: &Step) {
        if self.is_shown && self.node.is_instance_valid() {
            self.agent.show_motion(mover.pose().0, step.velocity);
        }
    }

    /// Where the node's own avoidance is off, the server's is turned on only to be seen, and avoids nobody.
    pub fn show_to_avoiders(&mut self, any_is_near: bool, origin: Vec3) {
        let avoids = self.agent.avoids();
        if std::mem::replace(&mut self.is_shown, avoids || any_is_near) || self.is_shown {
            let mask = if any_is_near && !avoids { 0 } else { self.agent.avoidance_mask() };
            self.agent.set_avoidance(origin, self.is_shown, mask);
        }
    }
}

impl Trip {
    pub fn follow(&mut self, agent: &Agent, settings: &dyn NavigationAgent) -> Vec<Milestone> {
        let (mover, feet, mut milestones) = (&agent.controller.mover, agent.body.feet(), Vec::new());
        let (trip, ahead) = (mover.trip(), mover.waypoints());
        let passed = self.waypoints.len().checked_sub(ahead.len()).filter(|passed| {
            let mut pairs = self.waypoints[*passed..].iter().zip(ahead);
            pairs.all(|(old, new)| old.distance(new.spot.at) < SAME_WAYPOINT)
        });
        match passed.filter(|_| !ahead.is_empty()) {
            Some(passed) => {
                milestones.extend(
                    self.waypoints[..passed].iter().skip(self.reached).copied().map(Milestone::Waypoint),
                );
                self.reached = self.reached.saturating_sub(passed);
            }
            None => {
                milestones.extend((!ahead.is_empty()).then_some(Milestone::NewPath(trip.goal)));
                self.reached = 0;
            }
        }
        self.waypoints.clear();
        self.waypoints.extend(ahead.iter().map(|waypoint| waypoint.spot.at));
        let has_ended = trip.has_ended_at(trip.goal);
        let is_near = |point: Vec3, distance: f32| {
            flat_distance(point, feet).max((point.y - feet.y).abs() - agent.body.shape.height) <= distance
        };
        while let Some(next) = self
            .waypoints
            .get(self.reached)
            .filter(|next| has_ended || is_near(**next, settings.waypoint_distance()))
        {
            milestones.push(Milestone::Waypoint(*next));
            self.reached += 1;
        }
        let at_target = trip.progress == Progress::Arrived
            || !ahead.is_empty() && is_near(trip.goal, settings.target_distance());
        self.finished_at = self
            .finished_at
            .filter(|at| at.distance(trip.goal) < SAME_WAYPOINT && trip.progress != Progress::Resting)
            .map(|_| trip.goal);
        if (at_target || has_ended) && self.finished_at.replace(trip.goal).is_none() {
            milestones.push(Milestone::Finished { at_target });
        }
        milestones
    }
}
