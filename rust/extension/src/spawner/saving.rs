//! A spawner, its enemies and their corpses as plain data, and back.

use super::controller::SpawnController;
use super::host::{Host, SpawnerEvent};
use super::instance::Prefab;
use super::population::{Arrival, Population};
use super::waves::Recruit;
use crate::enemy::SavedAgent;
use crate::resources::AIVariant;
use crate::resources::values::Scene;
use crate::support::convert::is_in_bounds;
use crate::support::save::LoadError;
use crate::support::{save, scene};
use enemy_ai_core::base::random::Random;
use enemy_ai_core::config::Variant as Scales;
use enemy_ai_core::spawn::{Announcement, Director, Schedule, SpawnPoint, WaveProgress};
use glam::Vec3;

use godot::global::Error;
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const CLASS: &str = "EnemySpawner";
/// The living, the announced and the due together. It is twice what a spawner ever keeps alive.
const MOST_ENEMIES: usize = 200_000;

/// Every name in these types is part of the saved format.
#[derive(Serialize, Deserialize)]
pub struct SavedSpawner {
    running: bool,
    random: Random,
    launches: u32,
    rounds: Schedule,
    waves: WaveProgress,
    pacing: Director,
    unplaced: Vec<SavedScene>,
    announced: Vec<SavedAnnouncement>,
    enemies: Vec<SavedEnemy>,
    #[serde(default)]
    running_time: f64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedScene {
    EnemyScene,
    File(String),
    /// The place in `SpawnerSettings::scenes` of a scene that has no file.
    Listed(usize),
    /// For one who has yet to appear.
    Varied(Box<SavedScene>, Arc<Scales>),
    /// Likewise, by its path from the spawner.
    Horde(String),
}

#[derive(Serialize, Deserialize)]
struct SavedAnnouncement {
    scene: SavedScene,
    position: Vec3,
    yaw: f32,
    time_left: f32,
}

#[derive(Serialize, Deserialize)]
struct SavedEnemy {
    scene: SavedScene,
    name: String,
    state: SavedAgent,
}

impl SavedAnnouncement {
    fn read(&self, scenes: &[Scene]) -> Result<Announcement<Recruit>, LoadError> {
        Ok(Announcement::new(
            self.scene.recruit(scenes)?,
            SpawnPoint::new(self.position, self.yaw),
            self.time_left,
        ))
    }
}

impl SavedScene {
    fn of(scene: &Scene, scenes: &[Scene]) -> Self {
        let path = scene.as_ref().map(|scene| scene.get_path().to_string());
        match path.filter(|path| path.starts_with("res://") && !path.contains("::")) {
            Some(path) => Self::File(path),
            None => scenes
                .iter()
                .position(|listed| scene.is_some() && listed == scene)
                .map_or(Self::EnemyScene, Self::Listed),
        }
    }

    fn of_recruit(recruit: &Option<Recruit>, scenes: &[Scene]) -> Self {
        let Recruit { scene, variant, horde } = recruit.clone().unwrap_or_default();
        let plain = if horde.is_empty() { Self::of(&scene, scenes) } else { Self::Horde(horde) };
        variant.map_or(plain.clone(), |variant| Self::Varied(Box::new(plain), AIVariant::snapshot(&variant)))
    }

    fn recruit(&self, scenes: &[Scene]) -> Result<Option<Recruit>, LoadError> {
        let variant = match self {
            Self::Varied(_, scales) if !scales.is_sound() => {
                return Err(LoadError::damaged("a variant is out of range"));
            }
            Self::Varied(_, scales) => Some(AIVariant::of(scales)),
            _ => None,
        };
        Ok(Recruit { scene: self.find(scenes)?, variant, horde: self.horde() }.unless_plain())
    }

    fn horde(&self) -> String {
        match self {
            Self::Horde(path) => path.clone(),
            Self::Varied(plain, _) => plain.horde(),
            _ => String::new(),
        }
    }

    fn find(&self, scenes: &[Scene]) -> Result<Scene, LoadError> {
        let found = match self {
            Self::EnemyScene | Self::Horde(_) => return Ok(None),
            Self::Varied(plain, _) => return plain.find(scenes),
            Self::Listed(index) => scenes.get(*index).cloned().flatten(),
            Self::File(path) => save::load_resource(path),
        };
        let name = if let Self::File(path) = self { path } else { "of a wave" };
        found.map(Some).ok_or_else(|| {
            LoadError::misfit(format!(
                "the save needs the enemy scene {name}, which is missing. Put it back."
            ))
        })
    }
}

pub fn save_state(controller: &SpawnController, host: &dyn Host, id: InstanceId) -> VarDictionary {
    save::write(id, ("save_state", CLASS), save(controller, host))
}

pub fn load_state(controller: &SpawnController, host: &dyn Host, id: InstanceId, saved: &Variant) -> Error {
    let checked = save::read(CLASS, saved).and_then(|saved| check(controller, host, saved));
    save::outcome(id, "load_state", checked.map(|checked| load(controller, host, checked)))
}

pub fn save(controller: &SpawnController, host: &dyn Host) -> Option<SavedSpawner> {
    let settings = host.node_in_tree().and_then(|_| host.settings())?;
    let scenes = settings.scenes();
    let enemies = save_enemies(&controller.population, &scenes);
    let scheduler = controller.scheduler();
    let announced = scheduler.queue.announced().map(|announcement| SavedAnnouncement {
        scene: SavedScene::of_recruit(&announcement.scene, &scenes),
        position: announcement.place.feet,
        yaw: announcement.place.yaw,
        time_left: announcement.time_left,
    });
    Some(SavedSpawner {
        running: scheduler.is_running(&settings.config),
        random: controller.random.borrow().clone(),
        launches: controller.population.spawn_count.get(),
        rounds: scheduler.rounds.clone(),
        waves: scheduler.waves.clone(),
        pacing: scheduler.director.clone(),
        unplaced: scheduler.queue.due().map(|recruit| SavedScene::of_recruit(recruit, &scenes)).collect(),
        announced: announced.collect(),
        enemies,
        running_time: scheduler.running_time,
    })
}

/// In the order of the tree.
fn save_enemies(population: &Population, scenes: &[Scene]) -> Vec<SavedEnemy> {
    let mut living = population.map_present(|instance| {
        let scene = SavedScene::of(&Some(instance.scene.clone()), scenes);
        Some((instance.root.get_index(), scene, instance.root.get_name().to_string(), instance.brain.clone()))
    });
    living.sort_by_key(|enemy| enemy.0);
    living
        .into_iter()
        .filter_map(|(_, scene, name, brain)| Some(SavedEnemy { scene, name, state: brain.save()? }))
        .collect()
}

/// A save, with all that it needs.
pub struct Checked {
    saved: SavedSpawner,
    due: Vec<Option<Recruit>>,
    announced: Vec<Announcement<Recruit>>,
    prefabs: Vec<Prefab>,
}

/// Everything is checked before anything is changed.
pub fn check(
    controller: &SpawnController,
    host: &dyn Host,
    saved: SavedSpawner,
) -> Result<Checked, LoadError> {
    let spawner = host.node_in_tree().filter(|spawner| scene::is_authority(spawner) != Some(false));
    let Some(settings) = spawner.and_then(|_| host.settings()) else {
        return Err(LoadError::unready(
            "it is not in the tree, or another peer is its authority. Add it first, and load it there.",
        ));
    };
    if saved.enemies.len() + saved.announced.len() + saved.unplaced.len() > MOST_ENEMIES
        || !saved.announced.iter().all(|announcement| is_in_bounds(announcement.position))
    {
        return Err(LoadError::damaged("it holds too many enemies, or a position that is out of range"));
    }
    let (scenes, population) = (settings.scenes(), &controller.population);
    let due = saved.unplaced.iter().map(|scene| scene.recruit(&scenes)).collect::<Result<_, _>>()?;
    let announced = saved.announced.iter().map(|saved| saved.read(&scenes)).collect::<Result<_, _>>()?;
    let prefabs = saved.enemies.iter().map(|enemy| check_enemy(population, host, enemy, &scenes));
    let prefabs = prefabs.collect::<Result<Vec<_>, _>>()?;

    Ok(Checked { saved, due, announced, prefabs })
}

pub fn load(
    controller: &SpawnController,
    host: &dyn Host,
    Checked { saved, due, announced, prefabs }: Checked,
) {
    replace_enemies(controller, host, &saved.enemies, &prefabs);
    restore_progress(controller, host, saved, due, announced);
}

/// Finds its prefab, and whether that could take its save.
fn check_enemy(
    population: &Population,
    host: &dyn Host,
    enemy: &SavedEnemy,
    scenes: &[Scene],
) -> Result<Prefab, LoadError> {
    let unusable = || {
        LoadError::unready("an enemy scene that the save needs is not set, or has no brain. Fix that first.")
    };
    if enemy.name.is_empty() || enemy.name.contains(['/', '.', ':', '\0']) {
        return Err(LoadError::damaged("an enemy's name is not that of a node"));
    }
    let prefab = population.pool.prefab(host, &enemy.scene.find(scenes)?).ok_or_else(unusable)?;
    population.with_sample(host, &prefab, |brain| brain.check_save(&enemy.state)).ok_or_else(unusable)??;
    Ok(prefab)
}

fn replace_enemies(
    controller: &SpawnController,
    host: &dyn Host,
    enemies: &[SavedEnemy],
    prefabs: &[Prefab],
) {
    let population = &controller.population;
    population.cancel_projectiles();
    population.despawn_all(host, population.roots());
    for (enemy, prefab) in enemies.iter().zip(prefabs).filter(|_| host.node_in_tree().is_some()) {
        let place = SpawnPoint::new(prefab.fit.shape.feet(enemy.state.position), 0.0);
        population.spawn(host, prefab, place, &controller.random, Arrival::Saved(&enemy.name, &enemy.state));
    }
}

fn restore_progress(
    controller: &SpawnController,
    host: &dyn Host,
    saved: SavedSpawner,
    due: Vec<Option<Recruit>>,
    announced: Vec<Announcement<Recruit>>,
) {
    let phase = || host.settings().map(|settings| controller.scheduler().phase(&settings.config));
    let Some(old_phase) = phase() else { return };
    controller.random.replace(saved.random);
    controller.population.spawn_count.set(saved.launches);
    controller.scheduler_mut().restore(saved.running, saved.rounds, saved.waves, saved.pacing);
    controller.scheduler_mut().running_time = saved.running_time.max(0.0);
    due.into_iter().for_each(|scene| controller.scheduler_mut().queue.push_due(scene));
    for announcement in announced.into_iter().filter(|_| host.node_in_tree().is_some()) {
        controller.announce(host, announcement, true);
    }
    if let Some(new_phase) = phase().filter(|new_phase| *new_phase != old_phase) {
        host.emit(SpawnerEvent::PacingChanged(new_phase));
    }
}
