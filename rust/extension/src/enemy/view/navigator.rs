//! The body's `NavigationAgent3D`, with what has been shown on it.

use crate::support::convert::to_engine;
use enemy_ai_core::locomotion::{Progress, Step};
use enemy_ai_core::math::{at_height, flat_distance};
use enemy_ai_core::sim::Agent;
use glam::Vec3;
use godot::classes::{NavigationAgent3D, NavigationServer3D};
use godot::prelude::*;

/// A waypoint that has moved less than this since the last tick is the same one, in metres.
const SAME_WAYPOINT: f32 = 0.3;

pub struct Navigator {
    pub node: Gd<NavigationAgent3D>,
    /// The `target_position` that we last set.
    pub shown_target: Vector3,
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
    pub fn new(node: Gd<NavigationAgent3D>) -> Self {
        Self { shown_target: node.get_target_position(), node, is_shown: false, trip: None }
    }

    pub fn show_target(&mut self, at: Vec3) {
        self.shown_target = to_engine(at);
        self.node.set_target_position(self.shown_target);
    }

    /// Call once a tick.
    #[inline]
    pub fn show_step(&self, origin: Vec3, step: &Step) {
        if self.is_shown && self.node.is_instance_valid() {
            let (mut server, agent) = (NavigationServer3D::singleton(), self.node.get_rid());
            server.agent_set_position(agent, to_engine(origin));
            server.agent_set_velocity(agent, to_engine(at_height(step.velocity, 0.0)));
        }
    }

    /// Where the node's own avoidance is off, the server's is turned on only to be seen, and avoids nobody.
    pub fn show_to_avoiders(&mut self, any_is_near: bool, origin: Vec3) {
        let avoids = self.node.get_avoidance_enabled();
        if std::mem::replace(&mut self.is_shown, avoids || any_is_near) || self.is_shown {
            let (mut server, agent) = (NavigationServer3D::singleton(), self.node.get_rid());
            server.agent_set_position(agent, to_engine(origin));
            server.agent_set_avoidance_enabled(agent, self.is_shown);
            server.agent_set_avoidance_mask(
                agent,
                if any_is_near && !avoids { 0 } else { self.node.get_avoidance_mask() },
            );
        }
    }
}

impl Trip {
    pub fn follow(&mut self, agent: &Agent, node: &NavigationAgent3D) -> Vec<Milestone> {
        let (walker, feet, mut milestones) = (&agent.controller.walker, agent.body.feet(), Vec::new());
        let (trip, ahead) = (agent.controller.trip(), walker.route());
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
            .filter(|next| has_ended || is_near(**next, node.get_path_desired_distance()))
        {
            milestones.push(Milestone::Waypoint(*next));
            self.reached += 1;
        }
        let at_target = trip.progress == Progress::Arrived
            || !ahead.is_empty() && is_near(trip.goal, node.get_target_desired_distance());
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
