//! The members of a save of version 1, which held a few numbers of each. Every name here is part of that format.

use super::members::Horde;
use crate::base::ids::EnemyId;
use crate::base::names::Found;
use crate::brain::Outline;
use crate::config::StateId;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

const STATES: [(StateId, &str); 5] = [
    (StateId::Idle, "idle"),
    (StateId::Wander, "wander"),
    (StateId::Pursuit, "pursuit"),
    (StateId::Investigate, "investigate"),
    (StateId::Returning, "returning"),
];

#[derive(Serialize, Deserialize)]
pub(super) struct Enemy {
    pub id: EnemyId,
    position: Vec3,
    facing: Vec2,
    health: f32,
    state: String,
    state_time: f32,
    cooldown: f32,
    target: Option<usize>,
    goal: Vec3,
    home: Vec3,
    tint: Vec3,
}

impl Enemy {
    fn state(&self) -> Option<StateId> {
        STATES.iter().find(|known| known.1 == self.state).map(|known| known.0)
    }

    pub fn is_sound(&self, names: usize, is_place: fn(Vec3) -> bool) -> bool {
        [self.position, self.goal, self.home].into_iter().all(is_place)
            && self.health > 0.0
            && self.target.is_none_or(|target| target < names)
            && self.state().is_some()
    }

    pub fn add_to(&self, horde: &mut Horde, found: &Found) {
        let index = horde.insert(self.id, self.position, self.facing.normalize_or(Vec2::Y));
        let target = self.target.and_then(|target| found.at(target));
        let outline = Outline {
            state: self
                .state()
                .filter(|state| target.is_some() || !state.is_fighting())
                .unwrap_or(StateId::Idle),
            time_left: self.state_time,
            cooldown: self.cooldown,
            target,
            goal: self.goal,
            home: self.home,
            patrol_point: 0,
        };
        horde.tell(index, |member, _, config| {
            member.health = member.health.with_current(self.health);
            member.brain.resume(&outline, config);
        });
        horde.looks[index].tint = self.tint;
    }
}
