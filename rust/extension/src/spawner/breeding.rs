//! Makes instances of the enemy scenes, and fills their pools.

use super::EnemySpawner;
use super::instance::{Instance, SPAWNED_FROM};
use super::stock::{Breed, Pool};
use crate::pawn::Pawn;
use crate::profiles::values::Scene;
use godot::prelude::*;

impl EnemySpawner {
    /// `None` if the scene is missing or unusable, or the spawner is gone. This reaches scripts.
    pub(super) fn breed(this: &mut Gd<Self>, scene: &Scene) -> Option<Breed> {
        let Some(scene) = scene.clone().or_else(|| this.bind().enemy_scene.clone()) else {
            this.bind_mut()
                .complain("nothing spawns, because enemy_scene is not set. Choose a scene in the inspector.");
            return None;
        };
        if Self::is_inside_one_of(this, &scene) {
            this.bind_mut().complain("nothing spawns, because it is part of the very scene that it would spawn, and would multiply without end. Spawn that scene from a spawner in the level.");
            return None;
        }
        if let Some(pool) = this.bind_mut().stock.pool(&scene) {
            return pool.breed.clone();
        }
        let instance = Instance::new(&scene);
        if !this.is_instance_valid() {
            if let Ok(instance) = instance {
                crate::scene::free_orphan(instance.root);
            }
            return None;
        }
        let spawner = &mut *this.bind_mut();
        let instance = instance.inspect_err(|problem| spawner.complain(problem)).ok();
        let breed = instance.as_ref().map(|instance| Breed {
            scene: scene.clone(),
            shape: instance.measure(),
            layers: instance.navigation_layers().unwrap_or(1),
        });
        let catalogue = spawner.catalogue();
        let stale = spawner.stock.pools.extract_if(.., |pool| !catalogue.contains(&Some(pool.scene.clone())));
        stale.flat_map(|pool| pool.waiting).for_each(Instance::discard);
        spawner.stock.pools.push(Pool {
            scene,
            breed: breed.clone(),
            waiting: instance.into_iter().collect(),
            made: 1,
        });
        breed
    }

    /// Whether it belongs to an enemy that was spawned from this scene.
    fn is_inside_one_of(this: &Gd<Self>, scene: &Gd<PackedScene>) -> bool {
        crate::scene::ancestry(this.clone()).skip(1).any(|node| {
            node.has_meta(SPAWNED_FROM) && node.get_meta(SPAWNED_FROM) == scene.instance_id().to_variant()
        })
    }

    pub(super) fn make(this: &mut Gd<Self>, scene: &Gd<PackedScene>) -> Option<Instance> {
        if let Some(pool) = this.bind_mut().stock.pool(scene) {
            pool.made += 1;
        }
        let instance = Instance::new(scene).ok()?;
        if !this.is_instance_valid() {
            crate::scene::free_orphan(instance.root);
            return None;
        }
        Some(instance)
    }

    /// Whoever has no pool to go to is freed.
    pub(super) fn put_away(&mut self, instance: Instance) {
        let is_wanted = self.enemy_scene.as_ref() == Some(&instance.scene)
            || self.catalogue().contains(&Some(instance.scene.clone()));
        match self.stock.pool(&instance.scene).filter(|_| is_wanted && instance.pawn.body().is_some()) {
            Some(pool) => pool.waiting.push_back(instance),
            None => instance.discard(),
        }
    }

    /// Lends the brain of a pooled enemy, to try a save on.
    pub(super) fn with_sample<R>(
        this: &mut Gd<Self>,
        breed: &Breed,
        work: impl FnOnce(&Pawn) -> R,
    ) -> Option<R> {
        let pooled = this
            .bind_mut()
            .stock
            .pool(&breed.scene)
            .and_then(|pool| pool.waiting.iter().find(|instance| instance.is_usable()))
            .map(|instance| instance.pawn.clone());
        let living = || {
            this.bind()
                .stock
                .living()
                .find(|instance| instance.scene == breed.scene)
                .map(|instance| instance.pawn.clone())
        };
        if let Some(pawn) = pooled.or_else(living) {
            return Some(work(&pawn));
        }
        let instance = Self::make(this, &breed.scene)?;
        let result = work(&instance.pawn);
        this.bind_mut().put_away(instance);
        Some(result)
    }

    pub(super) fn prewarm(this: &mut Gd<Self>) {
        let wanted = this.bind().prewarm_count as u32;
        let is_short = |this: &mut Gd<Self>, scene: &Gd<PackedScene>| {
            this.is_instance_valid()
                && this
                    .bind_mut()
                    .stock
                    .pool(scene)
                    .is_none_or(|pool| pool.breed.is_some() && pool.made < wanted)
        };
        let (has_waves, own) = (this.bind().has_waves(), this.bind().enemy_scene.clone());
        if wanted == 0 || !has_waves && own.is_none_or(|scene| !is_short(this, &scene)) {
            return;
        }
        let catalogue = this.bind().catalogue();
        for scene in catalogue.into_iter().flatten() {
            if is_short(this, &scene) {
                Self::breed(this, &Some(scene.clone()));
            }
            for _ in 0..wanted {
                let Some(instance) = is_short(this, &scene).then(|| Self::make(this, &scene)).flatten()
                else {
                    break;
                };
                this.bind_mut().put_away(instance);
            }
        }
    }
}
