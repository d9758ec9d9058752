//! A spawner's properties at one moment.

use super::waves::Waves;
use crate::resources::values::Scene;
use enemy_ai_core::spawn::{Fairness, Growth, Pace, Pacing, SpawnConfig};
use godot::prelude::*;

pub struct SpawnerSettings {
    pub enemy_scene: Scene,
    pub telegraph_scene: Scene,
    pub target: Option<InstanceId>,
    pub goal: Option<InstanceId>,
    pub patrol_route: Option<InstanceId>,
    /// Metres. 0 is no ring.
    pub ring_radius: f32,
    /// Metres.
    pub area_size: Vector2,
    /// Seconds.
    pub spawn_delay: f32,
    pub config: SpawnConfig,
    pub waves: Waves,
    pub growth: Growth,
    pub pacing: Option<Pacing>,
    /// Without its players.
    pub fairness: Fairness,
    pub prewarm_count: u32,
    /// 0 is no limit.
    pub max_spawns_per_tick: u32,
}

impl SpawnerSettings {
    /// For a host that only pools this scene.
    pub fn for_pool(enemy_scene: Scene, target: Option<InstanceId>) -> Self {
        Self {
            enemy_scene,
            telegraph_scene: None,
            target,
            goal: None,
            patrol_route: None,
            ring_radius: 0.0,
            area_size: Vector2::ZERO,
            spawn_delay: 0.0,
            config: SpawnConfig::new(Pace {
                interval: 0.0,
                batch_size: 0,
                rounds_per_increase: 0,
                max_alive: 0,
            }),
            waves: Waves::default(),
            growth: Growth::default(),
            pacing: None,
            fairness: Fairness::default(),
            prewarm_count: 0,
            max_spawns_per_tick: 0,
        }
    }

    /// Every scene that it may spawn, in an order that saves rely on. The first is `enemy_scene`, set or not.
    pub fn scenes(&self) -> Vec<Scene> {
        std::iter::once(self.enemy_scene.clone()).chain(self.waves.scenes().filter(Option::is_some)).collect()
    }

    pub fn may_spawn(&self, scene: &Gd<PackedScene>) -> bool {
        self.enemy_scene.as_ref() == Some(scene)
            || self.waves.scenes().flatten().any(|listed| listed == *scene)
    }

    pub fn needs_enemy_scene(&self) -> bool {
        self.waves.is_empty()
            || self
                .waves
                .scenes()
                .zip(self.waves.hordes())
                .any(|(scene, horde)| scene.is_none() && horde.is_empty())
    }
}
