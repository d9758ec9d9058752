//! A spawner's enemies in the world: it sends them out, counts them, and takes them back.

use super::brain::{SpawnedBrain, VariantChoice};
use super::host::{Host, SpawnerEvent};
use super::instance::{Instance, Prefab};
use super::pool::InstancePool;
use super::world;
use crate::enemy::{Ledger, Piece, SavedAgent};
use crate::space::Spatial;
use enemy_ai_core::base::random::Random;
use enemy_ai_core::spawn::SpawnPoint;
use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub(super) enum Arrival<'a> {
    New(VariantChoice<'a>),
    /// With its name.
    Saved(&'a str, &'a SavedAgent),
}

#[derive(Default)]
pub(super) struct Population {
    pub pool: InstancePool,
    /// Numbers the enemies' names, which multiplayer and saved paths need to be unique.
    pub spawn_count: Cell<u32>,
    ledger: Rc<Ledger>,
    /// By their roots. `None` while an enemy's scripts are being run for its spawn.
    active: RefCell<FxHashMap<InstanceId, Option<Instance>>>,
}

impl Population {
    pub fn alive_count(&self) -> u32 {
        self.ledger.alive.get()
    }

    /// The living and the corpses.
    pub fn active_count(&self) -> usize {
        self.active.borrow().len()
    }

    /// The roots of the living and of the corpses, in a fixed order.
    pub fn roots(&self) -> Vec<InstanceId> {
        let mut ids: Vec<_> = self.active.borrow().keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// Reads each of the living and of the corpses who are in the tree. `read` must not run scripts.
    pub fn map_present<T>(&self, read: impl FnMut(&Instance) -> Option<T>) -> Vec<T> {
        self.active
            .borrow()
            .values()
            .flatten()
            .filter(|instance| instance.is_present())
            .filter_map(read)
            .collect()
    }

    pub fn living_positions(&self) -> Vec<Vec3> {
        self.map_present(|instance| {
            Some(instance.brain.body().filter(|_| instance.brain.is_alive())?.origin())
        })
    }

    pub fn hunt(&self) {
        self.map_present(|instance| instance.brain.is_alive().then(|| instance.brain.hunt()));
    }

    /// A script can give an enemy its own navigation map only once it is in the tree. Returns the prefab, if
    /// this enemy shows that the map of its scene is not the one that was assumed.
    pub fn learn_map(&self, root: InstanceId) -> Option<Prefab> {
        let active = self.active.borrow();
        let instance = active.get(&root)?.as_ref().filter(|instance| instance.is_living())?;
        self.pool.set_map(&instance.scene, instance.own_map())
    }

    /// Whether more may come of those who have died, after a tick of this length.
    pub fn awaits_pieces(&self, delta: f32) -> bool {
        self.ledger.splits_for.update(|time| (time - delta).max(0.0));
        self.ledger.splits_for.get() > 0.0
    }

    /// Each with its scene.
    pub fn take_pieces(&self) -> Vec<(Gd<PackedScene>, Piece)> {
        let (pieces, active) = (self.ledger.pieces.take(), self.active.borrow());
        pieces
            .into_iter()
            .filter_map(|(root, piece)| Some((active.get(&root)?.as_ref()?.scene.clone(), piece)))
            .collect()
    }

    /// The enemy is complete before anyone is told of it. This runs scripts.
    pub fn spawn(
        &self,
        host: &dyn Host,
        prefab: &Prefab,
        place: SpawnPoint,
        random: &RefCell<Random>,
        arrival: Arrival,
    ) -> Option<Spatial> {
        let saved = if let Arrival::Saved(name, state) = arrival { Some((name, state)) } else { None };
        let (name, state) = saved.unzip();
        let mut instance = self.pool.acquire(host, &prefab.scene, name, self.active_count())?;
        let (spawner, target) = (host.node()?, host.settings()?.target.filter(|id| id.lookup_validity()));
        let (root, id, seed) =
            (instance.root.clone(), instance.root.instance_id(), random.borrow_mut().seed());
        instance.brain.join(&self.ledger, id);
        self.active.borrow_mut().insert(id, None);
        self.spawn_count.update(|count| count.wrapping_add(1));
        // Nobody has seen it go, so its foes would still hold its last life against it.
        if let Some(body) = instance.brain.body().filter(|body| saved.is_none() && body.is_inside_tree()) {
            world::forget(body.instance_id());
        }
        instance.name(name, self.spawn_count.get(), &spawner);
        let origin = place.feet + Vec3::Y * prefab.fit.shape.origin_height;
        instance.activate(host, origin, place.yaw, target, seed);
        host.settings().into_iter().for_each(|it| instance.brain.lend_way(it.goal, it.patrol_route));
        match arrival {
            Arrival::Saved(_, state) => instance.brain.load(state),
            Arrival::New(pick) => instance.brain.choose_variant(pick),
        }
        if !host.exists() || !root.is_instance_valid() {
            return None;
        }
        instance.is_announced = state.is_none_or(|state| state.health > 0.0);
        let is_announced = instance.is_announced;
        let despawned_meanwhile = self.active.borrow_mut().insert(id, Some(instance)).is_none();
        if is_announced {
            host.emit(SpawnerEvent::Spawned(root.clone()));
        }
        if despawned_meanwhile {
            self.despawn_all(host, [id]);
        }
        root.is_instance_valid().then_some(root)
    }

    /// False if `id` is not the root of one of its enemies in the world. This runs scripts.
    pub fn despawn(&self, host: &dyn Host, id: InstanceId) -> bool {
        let Some(entry) = self.active.borrow_mut().remove(&id) else { return false };
        let Some(instance) = entry.filter(|instance| instance.root.is_instance_valid()) else { return true };
        let (root, is_announced) = (instance.root.clone(), instance.is_announced);
        instance.brain.deactivate();
        if host.exists() && root.is_instance_valid() {
            self.pool.release(instance);
            root.set_visible(false);
            if root.is_instance_valid() && is_announced {
                host.emit(SpawnerEvent::Despawned(root));
            }
        }
        true
    }

    /// It stops if a script frees the spawner.
    pub fn despawn_all(&self, host: &dyn Host, ids: impl IntoIterator<Item = InstanceId>) {
        for id in ids.into_iter().take_while(|_| host.exists()) {
            self.despawn(host, id);
        }
    }

    /// Moves those who are done out of the tree and into the pool. This runs scripts.
    pub fn collect(&self, host: &dyn Host) {
        // One who departed may have been spawned again since.
        let has_left = |id: &InstanceId| {
            let active = self.active.borrow();
            active
                .get(id)
                .is_some_and(|entry| entry.as_ref().is_none_or(|instance| !instance.brain.is_member()))
        };
        self.despawn_all(host, self.ledger.departed.take().into_iter().filter(has_left));
        self.pool.collect(host);
    }

    /// Lends a brain of this prefab, to try a save on. This runs scripts.
    pub fn with_sample<R>(
        &self,
        host: &dyn Host,
        prefab: &Prefab,
        work: impl FnOnce(&SpawnedBrain) -> R,
    ) -> Option<R> {
        let living = || {
            let active = self.active.borrow();
            let mut living = active.values().flatten().filter(|instance| instance.is_living());
            living.find(|instance| instance.scene == prefab.scene).map(|instance| instance.brain.clone())
        };
        if let Some(brain) = self.pool.idle_brain_of(&prefab.scene).or_else(living) {
            return Some(work(&brain));
        }
        let instance = self.pool.instantiate(host, &prefab.scene)?;
        let result = work(&instance.brain);
        self.pool.store(host, instance);
        Some(result)
    }

    /// Also those of enemies that have gone back to the pool.
    pub fn cancel_projectiles(&self) {
        self.active.borrow().values().flatten().for_each(|instance| instance.brain.cancel_projectiles());
        self.pool.cancel_projectiles();
    }

    /// For when the spawner is freed. Enemies that outlive it then free themselves.
    pub fn close(&self) {
        self.ledger.closed.set(true);
        self.pool.free_idle();
    }
}
