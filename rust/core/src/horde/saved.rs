//! A horde's living enemies as plain data, and back.

use super::enemy::{EnemyId, Presence};
use super::members::Horde;
use crate::behavior::StateId;
use crate::ids::ActorId;
use crate::random::Random;
use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

const STATES: [StateId; 5] =
    [StateId::Idle, StateId::Wander, StateId::Pursuit, StateId::Investigate, StateId::Returning];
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
            let (motion, mind) = (&self.motions[index], &self.minds[index]);
            let target = mind.target.and_then(&mut place_of);
            let is_plain = STATES.contains(&mind.state) && !mind.state.is_fighting();
            let state = if target.is_some() {
                StateId::Pursuit
            } else if is_plain {
                mind.state
            } else {
                StateId::Idle
            };
            SavedEnemy {
                id: motion.id,
                position: motion.feet,
                facing: motion.facing,
                health: mind.health,
                state: state_name(state).into(),
                state_time: mind.state_time.max(0.0),
                cooldown: mind.cooldown.max(0.0),
                target,
                goal: if mind.goal.is_finite() { mind.goal } else { motion.feet },
                home: mind.home,
                tint: self.looks[index].tint,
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
            let mind = &mut self.minds[index];
            mind.target = enemy.target.and_then(|target| targets[target]);
            let state = STATES.into_iter().find(|state| state_name(*state) == enemy.state);
            mind.state =
                state.filter(|state| mind.target.is_some() || !state.is_fighting()).unwrap_or(StateId::Idle);
            (mind.health, mind.state_time, mind.cooldown) = (enemy.health, enemy.state_time, enemy.cooldown);
            (mind.goal, mind.home, mind.sees) = (enemy.goal, enemy.home, mind.target.is_some());
            self.looks[index].tint = enemy.tint;
        }
    }
}
