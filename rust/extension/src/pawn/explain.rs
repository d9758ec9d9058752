//! An agent in words, for the debugger.

use super::rig::Rig;
use super::{Pawn, state_names};
use crate::convert::{actor_node, lookup};
use crate::nodes::AIHealth;
use crate::runtime::Stage;
use enemy_ai_core::behavior::{Brain, StateId};
use enemy_ai_core::config::{Config, Role};
use enemy_ai_core::ids::ActorId;
use enemy_ai_core::locomotion::Progress;
use godot::prelude::*;

fn name_of(id: ActorId) -> String {
    actor_node(id).map_or("someone who is gone".into(), |node| node.get_name().to_string())
}

impl Pawn {
    pub fn id(&self) -> InstanceId {
        self.node
    }

    /// Its body's name, its state and its target.
    pub fn summary(&self) -> [String; 3] {
        let brain = &self.agent.borrow().brain;
        let name = self.body().map(|body| body.get_name().to_string());
        [
            name.unwrap_or_default(),
            state_names::name(brain.state()).to_string(),
            brain.target().map(name_of).unwrap_or_default(),
        ]
    }

    /// Pairs of a heading and a sentence.
    pub fn explain(&self, stage: &mut Stage) -> Option<Vec<(&'static str, String)>> {
        let (rig, agent, settings) = (self.rig.try_borrow().ok()?, self.agent.borrow(), self.settings());
        let (rig, brain, config) = (rig.as_ref()?, &agent.brain, &settings.borrow().config);
        let health = lookup::<AIHealth>(self.health.get())?.bind().vitals.get();
        let map = stage.map_index(rig.map);
        let without_navmesh = if stage.maps[map].has_floor() {
            ""
        } else {
            ". There is no navmesh, so it goes in straight lines"
        };
        Some(vec![
            ("Node", self.body()?.get_path().to_string()),
            ("State", format!("{}: {}", state_names::name(brain.state()), brain.reason())),
            ("Target", brain.target().map_or("none".into(), name_of)),
            ("Senses", explain_senses(brain, rig, config, stage)),
            (
                "Movement",
                self.explain_movement(brain, agent.walker.trip().progress, rig, config) + without_navmesh,
            ),
            ("Health", format!("{:.0} of {:.0}", health.current(), health.max())),
        ])
    }

    fn explain_movement(&self, brain: &Brain, progress: Progress, rig: &Rig, config: &Config) -> String {
        let is_still = rig.mover.ground_speed < 0.05;
        let why = match (progress, brain.state()) {
            _ if !rig.can_process => "it is paused, or its process_mode is disabled",
            _ if self.is_puppet.get() => return "another peer moves it".into(),
            (_, StateId::Dead) => "it is dead",
            (Progress::CrossingLink, _) => return "crossing a link".into(),
            (Progress::Stuck, _) => "something that the navmesh does not know of is in its way",
            (Progress::Queueing, _) => "other agents are in its way",
            (Progress::AwaitingRoute, _) => "its route is being searched for",
            (Progress::Unreachable, _) => "the navmesh leads no nearer to its destination",
            (Progress::Arrived, _) => "it has arrived",
            (Progress::Moving, _) if !is_still => {
                return format!("moving at {:.1} m/s", rig.mover.ground_speed);
            }
            (Progress::Moving, _) if rig.game_moves => "move_body is off, and no script moves it",
            (Progress::Moving, _) if self.desired_velocity.get() == glam::Vec2::ZERO => "its speed is 0",
            (Progress::Moving, _) => "physics is holding its body back",
            _ if brain.is_waiting_for_turn() => "it is waiting for its turn to attack",
            _ if brain.is_scripted() => "its AIState has given no order",
            (_, StateId::Idle) if config.roam.wander_radius == 0.0 && !brain.has_patrol_route() => {
                "it has no patrol_route, and its wander_radius is 0"
            }
            (_, StateId::Idle) => "it is waiting out its idle time",
            (_, StateId::Patrol) => "it is waiting at a point of its route",
            (_, StateId::Attack) => "its target is in reach",
            (_, StateId::Investigate) => "it is looking around",
            (_, StateId::Stagger) => "it is staggered",
            _ => "it has nowhere to go",
        };
        format!("not moving, because {why}")
    }
}

fn explain_senses(brain: &Brain, rig: &Rig, config: &Config, stage: &mut Stage) -> String {
    let (origin, yaw) = rig.mover.pose();
    let (sight, cast) = (brain.sight(), &stage.actors.cast);
    if let Some(id) = brain.target() {
        let place = sight.focus().filter(|focus| !focus.sensed).map(|focus| focus.memory.last_seen);
        let distance =
            place.or(cast.living(id).map(|actor| actor.origin)).map_or(0.0, |place| place.distance(origin));
        let how = if place.is_some() { "last sensed" } else { "senses" };
        return format!(
            "{how} {} {distance:.1} m away, with a threat of {:.0}",
            name_of(id),
            sight.threat_from(id)
        );
    }
    let body = rig.as_body(origin, yaw, config.motion.mode);
    match sight.nearest_candidate(&body, &config.senses, cast, &mut stage.rays) {
        None => "nobody alive is in the groups or on the layers that it looks among".into(),
        Some((id, distance, _)) if config.role == Role::Prey => {
            format!("{} is {distance:.1} m away, beyond detect_range", name_of(id))
        }
        Some((id, distance, obstacle)) => {
            format!(
                "{} is {distance:.1} m away and {}. Suspicion is {:.0}%",
                name_of(id),
                obstacle.unwrap_or("in view"),
                sight.suspicion().0 * 100.0
            )
        }
    }
}
