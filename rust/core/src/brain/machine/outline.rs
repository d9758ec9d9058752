//! A brain in a few numbers, as version 1 of a horde's save has it, and as a promoted member is taken back.

use super::thinking::Brain;
use crate::base::ids::ActorId;
use crate::brain::blackboard::Lead;
use crate::brain::states::ActiveState;
use crate::config::{Config, StateId};
use crate::rules::leash::Home;
use glam::Vec3;

pub(crate) struct Outline {
    pub state: StateId,
    /// Of a pause or a walk, in seconds.
    pub time_left: f32,
    pub cooldown: f32,
    pub target: Option<ActorId>,
    pub goal: Vec3,
    pub home: Vec3,
    pub patrol_point: u32,
}

impl Brain {
    /// For one who stands at these feet.
    pub(crate) fn outline(&self, feet: Vec3, config: &Config) -> Outline {
        let time_left = match &self.state {
            ActiveState::Idle(idle) => idle.time_left.unwrap_or(config.roam.idle_time_min),
            ActiveState::Wander(wander) => config.roam.wander_timeout - wander.elapsed,
            _ => 0.0,
        };
        Outline {
            state: self.state(),
            time_left: time_left.max(0.0),
            cooldown: self.blackboard.arsenal.cooldown.max(0.0),
            target: self.target(),
            goal: self.destination().unwrap_or(feet),
            home: self.home().unwrap_or(feet),
            patrol_point: self.blackboard.post.route().index as u32,
        }
    }

    /// For one that has not lived yet.
    pub(crate) fn resume(&mut self, outline: &Outline, config: &Config) {
        self.change(outline.state, "was loaded".into());
        let blackboard = &mut self.blackboard;
        match &mut self.state {
            ActiveState::Idle(idle) => idle.time_left = Some(outline.time_left),
            ActiveState::Wander(wander) => {
                (wander.destination, wander.elapsed) =
                    (Some(outline.goal), config.roam.wander_timeout - outline.time_left)
            }
            ActiveState::Investigate(_) => blackboard.lead = Some(Lead::place(outline.goal)),
            ActiveState::Returning(_) => blackboard.post.is_leashed = config.hunt.leash_distance > 0.0,
            _ => {}
        }
        if outline.cooldown > 0.0 {
            blackboard.arsenal.cooldown = outline.cooldown;
        }
        if outline.patrol_point > 0 {
            blackboard.post.route_mut().index = outline.patrol_point as usize;
        }
        (blackboard.post.home, blackboard.target_id) =
            (Some(Home { at: outline.home, yaw: None }), outline.target);
        outline.target.into_iter().for_each(|target| self.take_over_target(target));
    }
}
