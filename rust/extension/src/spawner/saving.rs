//! A spawner and its living enemies as plain data, and back.

use super::EnemySpawner;
use super::rounds::Announcement;
use super::stock::Breed;
use crate::convert::{is_place, to_engine};
use crate::pawn::SavedPawn;
use crate::profiles::values::Scene;
use crate::saved::LoadError;
use crate::{saved, scene};
use enemy_ai_core::random::Random;
use enemy_ai_core::spawn::{Director, Schedule, WaveProgress};
use glam::Vec3;
use godot::classes::ResourceLoader;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

const MOST_ENEMIES: usize = 100_000;

/// Every name in these types is part of the saved format.
#[derive(Serialize, Deserialize)]
struct SavedSpawner {
    running: bool,
    random: Random,
    launches: u32,
    rounds: Schedule,
    waves: WaveProgress,
    pacing: Director,
    unplaced: Vec<SavedScene>,
    announced: Vec<SavedAnnouncement>,
    enemies: Vec<SavedEnemy>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedScene {
    EnemyScene,
    File(String),
    /// The place in the catalogue of a scene that has no file.
    Listed(usize),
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
    state: SavedPawn,
}

impl SavedScene {
    fn of(scene: &Scene, catalogue: &[Scene]) -> Self {
        let path = scene.as_ref().map(|scene| scene.get_path().to_string());
        match path.filter(|path| path.starts_with("res://") && !path.contains("::")) {
            Some(path) => Self::File(path),
            None => catalogue
                .iter()
                .position(|listed| scene.is_some() && listed == scene)
                .map_or(Self::EnemyScene, Self::Listed),
        }
    }

    /// Only the game's own files are ever loaded, whatever a save says.
    fn find(&self, catalogue: &[Scene]) -> Result<Scene, LoadError> {
        let found = match self {
            Self::EnemyScene => return Ok(None),
            Self::Listed(index) => catalogue.get(*index).cloned().flatten(),
            Self::File(path) => {
                let is_own = path.starts_with("res://") && !path.contains("..") && !path.contains('\0');
                let exists =
                    is_own && ResourceLoader::singleton().exists_ex(path).type_hint("PackedScene").done();
                exists.then(|| try_load(path).ok()).flatten()
            }
        };
        let name = if let Self::File(path) = self { path } else { "of a wave" };
        found.map(Some).ok_or_else(|| {
            LoadError::misfit(format!(
                "the save needs the enemy scene {name}, which is missing. Put it back."
            ))
        })
    }
}

#[godot_api(secondary)]
impl EnemySpawner {
    /// Its progress, its random state and its living enemies, in a dictionary that survives a
    /// trip through JSON.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        saved::write(this.instance_id(), "EnemySpawner", Self::save(&this))
    }

    /// Replaces its enemies with those that `save_state()` returned, and goes on from there. A
    /// damaged or newer save is refused with an error, and changes nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, saved: Variant) -> godot::global::Error {
        let id = this.instance_id();
        saved::outcome(id, saved::read("EnemySpawner", &saved).and_then(|saved| Self::load(this, saved)))
    }
}

impl EnemySpawner {
    fn save(this: &Gd<Self>) -> Option<SavedSpawner> {
        let spawner = this.is_inside_tree().then(|| this.bind())?;
        let catalogue = spawner.catalogue();
        let mut living: Vec<_> = spawner.stock.living().collect();
        living.sort_by_key(|instance| instance.root.get_index());
        let enemies = living.into_iter().filter_map(|instance| {
            let scene = SavedScene::of(&Some(instance.scene.clone()), &catalogue);
            Some(SavedEnemy {
                scene,
                name: instance.root.get_name().to_string(),
                state: instance.pawn.save()?,
            })
        });
        let announced = spawner.announced.iter().map(|due| SavedAnnouncement {
            scene: SavedScene::of(&due.scene, &catalogue),
            position: due.feet,
            yaw: due.yaw,
            time_left: due.time_left,
        });
        Some(SavedSpawner {
            running: spawner.is_running(),
            random: spawner.random.clone(),
            launches: spawner.stock.launches,
            rounds: spawner.schedule.clone(),
            waves: spawner.wave_progress.clone(),
            pacing: spawner.director.clone(),
            unplaced: spawner.unplaced.iter().map(|scene| SavedScene::of(scene, &catalogue)).collect(),
            announced: announced.collect(),
            enemies: enemies.collect(),
        })
    }

    /// Finds the breed of each enemy, and whether it could take its save.
    fn check_enemies(
        this: &mut Gd<Self>,
        enemies: &[SavedEnemy],
        catalogue: &[Scene],
    ) -> Result<Vec<Breed>, LoadError> {
        let unusable = || {
            LoadError::unready(
                "an enemy scene that the save needs is not set, or has no brain. Mend that first.",
            )
        };
        let check = |enemy: &SavedEnemy| {
            if enemy.name.is_empty() || enemy.name.contains(['/', '.', ':', '\0']) {
                return Err(LoadError::damaged("an enemy's name is not that of a node"));
            }
            let scene = enemy.scene.find(catalogue)?;
            let breed =
                this.is_instance_valid().then(|| Self::breed(this, &scene)).flatten().ok_or_else(unusable)?;
            Self::with_sample(this, &breed, |pawn| pawn.check_save(&enemy.state)).ok_or_else(unusable)??;
            Ok(breed)
        };
        enemies.iter().map(check).collect()
    }

    /// Everything is checked before anything is changed.
    fn load(mut this: Gd<Self>, saved: SavedSpawner) -> Result<(), LoadError> {
        if !this.is_inside_tree() || scene::is_authority(&this) == Some(false) {
            return Err(LoadError::unready(
                "it is not in the tree, or another peer is its authority. Add it first, and load it there.",
            ));
        }
        if saved.enemies.len() + saved.announced.len() + saved.unplaced.len() > MOST_ENEMIES * 2
            || !saved.announced.iter().all(|due| is_place(to_engine(due.position)))
        {
            return Err(LoadError::damaged("it holds too many enemies, or a position that is out of range"));
        }
        let catalogue = this.bind().catalogue();
        let unplaced = saved.unplaced.iter().map(|scene| scene.find(&catalogue)).collect::<Result<_, _>>()?;
        let due_scenes =
            saved.announced.iter().map(|due| due.scene.find(&catalogue)).collect::<Result<Vec<_>, _>>()?;
        let breeds = Self::check_enemies(&mut this, &saved.enemies, &catalogue)?;

        let present = if this.is_instance_valid() { this.bind().stock.in_world() } else { Vec::new() };
        this.is_instance_valid().then(|| this.bind().stock.void_shots());
        for id in present {
            this.is_instance_valid().then(|| Self::take_back(&this, id));
        }
        for (enemy, breed) in saved.enemies.iter().zip(&breeds) {
            let feet = breed.shape.feet(enemy.state.position);
            scene::is_in_tree(&this)
                .then(|| Self::launch(&mut this, breed, feet, 0.0, Some((&enemy.name, &enemy.state))));
        }
        let Some(phase) = this.is_instance_valid().then(|| this.bind().get_pacing_phase()) else {
            return Ok(());
        };
        {
            let spawner = &mut *this.bind_mut();
            spawner.call_off();
            (spawner.running, spawner.random, spawner.unplaced) =
                (Some(saved.running), saved.random, unplaced);
            (spawner.schedule, spawner.wave_progress, spawner.director) =
                (saved.rounds, saved.waves, saved.pacing);
            (spawner.stock.launches, spawner.gauge) = (saved.launches, Default::default());
        }
        for (due, scene) in saved.announced.into_iter().zip(due_scenes) {
            if scene::is_in_tree(&this) {
                let SavedAnnouncement { position: feet, yaw, time_left, .. } = due;
                this.bind_mut().placement.reserve(feet);
                this.bind_mut().announced.push_back(Announcement {
                    feet,
                    marker: None,
                    scene,
                    yaw,
                    time_left,
                });
                Self::mark(&mut this, feet);
            }
        }
        if let Some(now) =
            this.is_instance_valid().then(|| this.bind().get_pacing_phase()).filter(|now| *now != phase)
        {
            this.emit_signal("pacing_changed", vslice![now]);
        }
        Ok(())
    }
}
