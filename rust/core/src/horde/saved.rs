//! A horde's living enemies as plain data, and back.

use super::members::Horde;
use super::rows::Presence;
use crate::base::ids::{ActorId, EnemyId};
use crate::base::random::Random;
use crate::brain::Outline;
use crate::rules::transitions::StateId;
use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

const STATES: [StateId; 6] = [
    StateId::Idle,
    StateId::Patrol,
    StateId::Wander,
    StateId::Pursuit,
    StateId::Investigate,
    StateId::Returning,
];
const FARTHEST: f32 = 1e7;

/// Every name in these types is part of the saved format.
#[derive(Serialize, Deserialize)]
pub struct SavedHorde {
    last_id: u32,
    random: Random,
    /// The host's names of those whom it hunts.
    targets: Vec<String>,
    enemies: Vec<SavedEnemy>,
}

#[derive(Serialize, Deserialize)]
struct SavedEnemy {
    id: EnemyId,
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
    #[serde(default)]
    patrol_point: u32,
}

fn state_name(state: StateId) -> &'static str {
    StateId::BUILT_IN.iter().find(|known| known.0 == state).map_or("", |known| known.1)
}

impl SavedHorde {
    /// What is wrong with it, if anything is.
    pub fn check(&self) -> Result<(), &'static str> {
        let mut ids = FxHashSet::default();
        let is_sound = |enemy: &SavedEnemy| {
            [enemy.position, enemy.goal, enemy.home].iter().all(|point| point.abs().max_element() <= FARTHEST)
                && (1..=self.last_id).contains(&enemy.id.0)
                && ids.insert(enemy.id)
                && enemy.health > 0.0
                && enemy.target.is_none_or(|target| target < self.targets.len())
                && STATES.iter().any(|state| state_name(*state) == enemy.state)
        };
        let fits = self.enemies.len() <= Horde::MOST_ENEMIES && self.enemies.iter().all(is_sound);
        fits.then_some(())
            .ok_or("it holds too many enemies, or one with a wrong id, state, health or position")
    }
}

impl Horde {
    /// One whose target gets no name looks for another after a load.
    pub fn save(&self, mut name: impl FnMut(ActorId) -> Option<String>) -> SavedHorde {
        let (mut targets, mut places) = (Vec::new(), FxHashMap::default());
        let mut place_of = |target| {
            *places.entry(target).or_insert_with(|| {
                targets.push(name(target)?);
                Some(targets.len() - 1)
            })
        };
        let living = (0..self.len()).filter(|index| self.motions[*index].presence != Presence::Dead);
        let enemies = living.map(|index| {
            let (motion, member) = (&self.motions[index], &self.members[index]);
            let outline = member.brain.outline(motion.feet, &self.config);
            let target = outline.target.and_then(&mut place_of);
            let is_plain = STATES.contains(&outline.state) && !outline.state.is_fighting();
            let state = if target.is_some() {
                StateId::Pursuit
            } else if is_plain {
                outline.state
            } else {
                StateId::Idle
            };
            SavedEnemy {
                id: motion.id,
                position: motion.feet,
                facing: motion.facing,
                health: member.health.current(),
                state: state_name(state).into(),
                state_time: outline.time_left,
                cooldown: outline.cooldown,
                target,
                goal: outline.goal,
                home: outline.home,
                tint: self.looks[index].tint,
                patrol_point: outline.patrol_point,
            }
        });
        let enemies = enemies.collect();
        SavedHorde { last_id: self.last_id, random: self.random.clone(), targets, enemies }
    }

    /// The save must have passed its check. Ids that have been given out since are still not used again.
    pub fn load(&mut self, saved: &SavedHorde, find: impl FnMut(&String) -> Option<ActorId>) {
        let targets: Vec<_> = saved.targets.iter().map(find).collect();
        self.clear();
        (self.last_id, self.random) = (self.last_id.max(saved.last_id), saved.random.clone());
        for enemy in &saved.enemies {
            let index = self.insert(enemy.id, enemy.position, enemy.facing.normalize_or(Vec2::Y));
            let target = enemy.target.and_then(|target| targets[target]);
            let state = STATES.into_iter().find(|state| state_name(*state) == enemy.state);
            let outline = Outline {
                state: state
                    .filter(|state| target.is_some() || !state.is_fighting())
                    .unwrap_or(StateId::Idle),
                time_left: enemy.state_time,
                cooldown: enemy.cooldown,
                target,
                goal: enemy.goal,
                home: enemy.home,
                patrol_point: enemy.patrol_point,
            };
            self.tell(index, |member, _, config| {
                member.health = member.health.with_current(enemy.health);
                member.brain.resume(&outline, config);
            });
            self.looks[index].tint = enemy.tint;
        }
    }
}
