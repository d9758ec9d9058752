//! Makes instances of the enemy scenes, and keeps the unused ones.

use super::brain::SpawnedBrain;
use super::fit::Fit;
use super::host::Host;
use super::instance::{Instance, Prefab, is_inside_instance_of};
use crate::resources::values::Scene;
use crate::support::scene;
use godot::prelude::*;
use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;

/// Prewarming makes this many in the tick in which it starts, as the level loads, and then this many a tick.
const FIRST_PREWARMED: u32 = 100;
const PREWARMED_IN_A_TICK: u32 = 10;
/// A spawner holds no more nodes than this, which take a few gigabytes.
const MOST_NODES: usize = 500_000;
/// The root, and those that a brain gives its body.
const ADDED_NODES: usize = 3;

struct ScenePool {
    scene: Gd<PackedScene>,
    /// `None` if the scene is unusable.
    prefab: Option<Prefab>,
    /// Out of the tree, where they cost nothing and are in no group.
    idle: VecDeque<Instance>,
    made: u32,
    /// The nodes of one instance.
    size: usize,
}

#[derive(Default)]
pub(super) struct InstancePool {
    pools: RefCell<Vec<ScenePool>>,
    /// Despawned in a physics callback perhaps, where no body may leave the tree.
    leaving: RefCell<Vec<Instance>>,
}

impl InstancePool {
    pub fn count(&self) -> usize {
        let (pools, leaving) = (self.pools.borrow(), self.leaving.borrow());
        let idle = pools.iter().flat_map(|pool| &pool.idle);
        idle.chain(&*leaving).filter(|instance| instance.root.is_instance_valid()).count()
    }

    /// `None` if the scene is missing or unusable, or the spawner is gone. This runs scripts.
    pub fn prefab(&self, host: &dyn Host, scene: &Scene) -> Option<Prefab> {
        let Some(scene) = scene.clone().or_else(|| host.settings()?.enemy_scene) else {
            host.warn("nothing spawns, because enemy_scene is not set. Choose a scene in the inspector.");
            return None;
        };
        if is_inside_instance_of(host.node()?.into(), &scene) {
            host.warn("nothing spawns, because it is part of the very scene that it would spawn, and would multiply without end. Spawn that scene from a spawner in the level.");
            return None;
        }
        if let Some(pool) = self.pool(&scene) {
            return pool.prefab.clone();
        }
        self.add_pool(host, scene)
    }

    /// Returns the prefab, if this has changed it.
    pub fn set_map(&self, scene: &Gd<PackedScene>, map: Option<Rid>) -> Option<Prefab> {
        let mut pool = self.pool(scene)?;
        let prefab = pool.prefab.as_mut()?;
        (std::mem::replace(&mut prefab.fit.map, map) != map).then(|| prefab.clone())
    }

    pub fn fit(&self, scene: &Gd<PackedScene>) -> Option<Fit> {
        Some(self.pool(scene)?.prefab.as_ref()?.fit.clone())
    }

    /// A pooled instance, or else a new one. One that is still in the tree keeps its name, by which
    /// other peers know it. This runs scripts.
    pub fn acquire(
        &self,
        host: &dyn Host,
        scene: &Gd<PackedScene>,
        name: Option<&str>,
        active: usize,
    ) -> Option<Instance> {
        self.take_pooled(scene, name)
            .or_else(|| self.has_room(host, active).then(|| self.instantiate(host, scene))?)
    }

    /// Whether it may make another instance, beside those that are `active`.
    pub fn has_room(&self, host: &dyn Host, active: usize) -> bool {
        let (size, idle) = self
            .pools
            .borrow()
            .iter()
            .fold((0, 0), |all, pool| (pool.size.max(all.0), pool.idle.len() + all.1));
        let has_room = (active + idle) * size < MOST_NODES;
        if !has_room {
            host.warn("it makes no more enemies, because they hold 500,000 nodes. Lower prewarm_count or max_alive, or use a simpler scene.");
        }
        has_room
    }

    /// It stays in the tree until [`Self::collect`].
    pub fn release(&self, instance: Instance) {
        self.leaving.borrow_mut().push(instance);
    }

    /// Takes the released out of the tree. This runs scripts.
    pub fn collect(&self, host: &dyn Host) {
        while host.exists() {
            let Some(instance) = self.leaving.borrow_mut().pop() else { break };
            if !instance.root.is_instance_valid() {
                continue;
            }
            if let Some(mut parent) = instance.root.get_parent() {
                parent.remove_child(&*instance.root);
            }
            // A spawner inside its own pool would never be freed.
            let may_be_kept = instance.root.is_instance_valid()
                && host.node().is_some_and(|spawner| !instance.root.is_ancestor_of(&*spawner));
            if may_be_kept { self.store(host, instance) } else { instance.discard() }
        }
    }

    /// Makes up to `prewarm_count` of each scene. This runs scripts.
    pub fn prewarm(&self, host: &dyn Host, living: usize) {
        let Some(settings) = host.settings() else { return };
        let wanted = settings.prewarm_count;
        let is_full = || !self.has_room(host, living);
        let is_short = |scene: &Gd<PackedScene>| {
            host.exists()
                && self.pool(scene).is_none_or(|pool| pool.prefab.is_some() && pool.made < wanted)
                && !is_full()
        };
        if wanted == 0 || settings.waves.is_empty() && !settings.enemy_scene.as_ref().is_some_and(is_short) {
            return;
        }
        for scene in settings.scenes().into_iter().flatten() {
            if is_short(&scene) {
                self.prefab(host, &Some(scene.clone()));
            }
            let most = if self.pool(&scene).is_some_and(|pool| pool.made == 1) {
                FIRST_PREWARMED
            } else {
                PREWARMED_IN_A_TICK
            };
            (0..most)
                .map_while(|_| is_short(&scene).then(|| self.instantiate(host, &scene))?)
                .for_each(|instance| self.store(host, instance));
        }
    }

    /// This runs scripts.
    pub fn instantiate(&self, host: &dyn Host, scene: &Gd<PackedScene>) -> Option<Instance> {
        if let Some(mut pool) = self.pool(scene) {
            pool.made += 1;
        }
        let instance = Instance::new(scene, host).ok()?;
        if !host.exists() {
            scene::free_orphan(instance.root);
            return None;
        }
        Some(instance)
    }

    /// For one that is out of the tree. It is freed if its scene is no longer spawned.
    pub fn store(&self, host: &dyn Host, instance: Instance) {
        let is_wanted = host.settings().is_some_and(|settings| settings.may_spawn(&instance.scene))
            && instance.brain.body().is_some();
        match self.pool(&instance.scene).filter(|_| is_wanted) {
            Some(mut pool) => pool.idle.push_back(instance),
            None => instance.discard(),
        }
    }

    pub fn idle_brain_of(&self, scene: &Gd<PackedScene>) -> Option<SpawnedBrain> {
        self.pool(scene)?
            .idle
            .iter()
            .find(|instance| instance.is_usable())
            .map(|instance| instance.brain.clone())
    }

    pub fn cancel_projectiles(&self) {
        let pools = self.pools.borrow();
        pools.iter().flat_map(|pool| &pool.idle).for_each(|instance| instance.brain.cancel_projectiles());
    }

    pub fn free_idle(&self) {
        let idle = self.pools.take().into_iter().flat_map(|pool| pool.idle);
        // A handler of a pooled enemy's own signal may be what frees the spawner.
        let free = if scene::tree().is_some() {
            Instance::discard
        } else {
            |instance: Instance| scene::free_orphan(instance.root)
        };
        idle.filter(|instance| instance.root.is_instance_valid() && instance.root.get_parent().is_none())
            .for_each(free);
    }

    fn pool(&self, scene: &Gd<PackedScene>) -> Option<RefMut<'_, ScenePool>> {
        RefMut::filter_map(self.pools.borrow_mut(), |pools| {
            pools.iter_mut().find(|pool| pool.scene == *scene)
        })
        .ok()
    }

    /// Also drops the pools of scenes that are no longer spawned.
    fn add_pool(&self, host: &dyn Host, scene: Gd<PackedScene>) -> Option<Prefab> {
        let instance = Instance::new(&scene, host).inspect_err(|problem| host.warn(problem)).ok();
        let Some(settings) = host.settings() else {
            instance.into_iter().for_each(|instance| scene::free_orphan(instance.root));
            return None;
        };
        let size = instance
            .as_ref()
            .map_or(0, |instance| scene::descendants::<Node>(&instance.root).len() + ADDED_NODES);
        let (prefab, scenes) = (instance.as_ref().map(Instance::measure), settings.scenes());
        let mut pools = self.pools.borrow_mut();
        let stale = pools.extract_if(.., |pool| !scenes.contains(&Some(pool.scene.clone())));
        stale.flat_map(|pool| pool.idle).for_each(Instance::discard);
        pools.push(ScenePool {
            scene,
            prefab: prefab.clone(),
            idle: instance.into_iter().collect(),
            made: 1,
            size,
        });
        prefab
    }

    fn take_pooled(&self, scene: &Gd<PackedScene>, name: Option<&str>) -> Option<Instance> {
        let mut leaving = self.leaving.borrow_mut();
        let fits = |instance: &Instance| instance.scene == *scene && instance.is_usable();
        if let Some(index) = name.and_then(|name| {
            leaving.iter().position(|instance| fits(instance) && instance.root.get_name() == name)
        }) {
            return Some(leaving.remove(index));
        }
        while let Some(instance) = self.pool(scene).and_then(|mut pool| pool.idle.pop_front()) {
            if instance.is_usable() {
                return Some(instance);
            }
            instance.discard();
        }
        leaving.pop_if(|instance| name.is_none() && fits(instance))
    }
}
