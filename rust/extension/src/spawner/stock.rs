//! The spawner's enemies, in the world and in the pool.

use super::EnemySpawner;
use super::instance::{Instance, SPAWNED_FROM};
use super::ledger::{Ledger, Membership};
use crate::convert::to_engine;
use crate::pawn::{Pawn, SavedPawn};
use crate::profiles::values::Scene;
use enemy_ai_core::Shape;
use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// What a first instance showed of a scene.
#[derive(Clone)]
pub(super) struct Breed {
    pub scene: Gd<PackedScene>,
    pub shape: Shape,
    pub layers: u32,
}

struct Pool {
    scene: Gd<PackedScene>,
    /// `None` if the scene is unusable.
    breed: Option<Breed>,
    /// Out of the tree, where they cost nothing and are in no group.
    waiting: VecDeque<Instance>,
    made: u32,
}

#[derive(Default)]
pub(super) struct Stock {
    ledger: Rc<Ledger>,
    /// `None` while an enemy's scripts are being run for its launch.
    in_world: FxHashMap<InstanceId, Option<Instance>>,
    pools: Vec<Pool>,
    /// Despawned in a physics callback perhaps, where no body may leave the tree.
    leaving: Vec<Instance>,
    /// Numbers the enemies' names, which multiplayer and saved paths need to be unique.
    pub launches: u32,
}

impl Stock {
    pub fn alive_count(&self) -> u32 {
        self.ledger.alive.get()
    }

    pub fn pooled_count(&self) -> usize {
        let waiting = self.pools.iter().flat_map(|pool| &pool.waiting);
        waiting.chain(&self.leaving).filter(|instance| instance.root.is_instance_valid()).count()
    }

    pub fn in_world(&self) -> Vec<InstanceId> {
        let mut ids: Vec<_> = self.in_world.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    pub fn void_shots(&self) {
        self.in_world
            .values()
            .flatten()
            .chain(self.pools.iter().flat_map(|pool| &pool.waiting))
            .for_each(|instance| instance.pawn.void_shots());
    }

    pub fn living(&self) -> impl Iterator<Item = &Instance> {
        let is_counted = |instance: &&Instance| {
            instance.pawn.membership.borrow().as_ref().is_some_and(Membership::is_counted)
        };
        self.in_world
            .values()
            .flatten()
            .filter(is_counted)
            .filter(|instance| crate::scene::is_in_tree(&instance.root))
    }

    pub fn free_pooled(&mut self) {
        self.ledger.closed.set(true);
        self.pools
            .drain(..)
            .flat_map(|pool| pool.waiting)
            .for_each(|instance| crate::scene::free_orphan(instance.root));
    }

    fn pool(&mut self, scene: &Gd<PackedScene>) -> Option<&mut Pool> {
        self.pools.iter_mut().find(|pool| pool.scene == *scene)
    }

    /// One that is still in the tree keeps its name, by which other peers know it.
    fn take(&mut self, scene: &Gd<PackedScene>, name: Option<&str>) -> Option<Instance> {
        let fits = |instance: &Instance| instance.scene == *scene && instance.is_usable();
        if let Some(index) = name.and_then(|name| {
            self.leaving.iter().position(|instance| fits(instance) && instance.root.get_name() == name)
        }) {
            return Some(self.leaving.remove(index));
        }
        let leaving = |stock: &mut Self| stock.leaving.pop_if(|instance| name.is_none() && fits(instance));
        std::iter::from_fn(|| {
            self.pool(scene).and_then(|pool| pool.waiting.pop_front()).or_else(|| leaving(self))
        })
        .find(Instance::is_usable)
    }
}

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
            instance.into_iter().for_each(|instance| crate::scene::free_orphan(instance.root));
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
        stale
            .flat_map(|pool| pool.waiting)
            .filter(Instance::is_usable)
            .for_each(|mut instance| instance.root.queue_free());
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
        let mut ancestry = std::iter::successors(this.get_parent(), |node| node.get_parent());
        ancestry.any(|node| {
            node.has_meta(SPAWNED_FROM) && node.get_meta(SPAWNED_FROM) == scene.instance_id().to_variant()
        })
    }

    /// For a spawner inside an enemy that is being reused.
    pub(super) fn start_over(mut this: Gd<Self>) {
        let present = {
            let spawner = &mut *this.bind_mut();
            spawner.call_off();
            (spawner.running, spawner.unplaced, spawner.schedule, spawner.campaign, spawner.director) =
                Default::default();
            spawner.stock.in_world()
        };
        for id in present {
            this.is_instance_valid().then(|| Self::take_back(&this, id));
        }
    }

    fn make(this: &mut Gd<Self>, scene: &Gd<PackedScene>) -> Option<Instance> {
        this.bind_mut().stock.pool(scene).into_iter().for_each(|pool| pool.made += 1);
        let instance = Instance::new(scene).ok()?;
        if !this.is_instance_valid() {
            crate::scene::free_orphan(instance.root);
            return None;
        }
        Some(instance)
    }

    /// Whoever has no pool to go to is freed.
    fn put_away(&mut self, mut instance: Instance) {
        let is_wanted = self.enemy_scene.as_ref() == Some(&instance.scene)
            || self.catalogue().contains(&Some(instance.scene.clone()));
        match self.stock.pool(&instance.scene).filter(|_| is_wanted && instance.pawn.body().is_some()) {
            Some(pool) => pool.waiting.push_back(instance),
            None => instance.root.queue_free(),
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

    /// With `saved`, the enemy gets that name and that state before anyone is told of it.
    pub(super) fn launch(
        this: &mut Gd<Self>,
        breed: &Breed,
        feet: Vec3,
        yaw: f32,
        saved: Option<(&str, &SavedPawn)>,
    ) -> Option<Gd<Node3D>> {
        let reused = this.bind_mut().stock.take(&breed.scene, saved.map(|saved| saved.0));
        let mut instance = reused.or_else(|| Self::make(this, &breed.scene))?;
        let (root, id) = (instance.root.clone(), instance.root.instance_id());
        let (target, seed, number) = {
            let spawner = &mut *this.bind_mut();
            instance.pawn.membership.replace(Some(Membership::new(&spawner.stock.ledger, id)));
            spawner.stock.in_world.insert(id, None);
            spawner.stock.launches = spawner.stock.launches.wrapping_add(1);
            (spawner.get_target(), spawner.random.seed(), spawner.stock.launches)
        };
        instance.name(saved.map(|saved| saved.0), number, this.upcast_ref());
        instance.launch(
            &mut this.clone().upcast(),
            to_engine(feet + Vec3::Y * breed.shape.origin_height),
            yaw,
            target,
            seed,
        );
        saved.into_iter().for_each(|(_, saved)| instance.pawn.load(saved));
        if !this.is_instance_valid() || !root.is_instance_valid() {
            return None;
        }
        let despawned_meanwhile = this.bind_mut().stock.in_world.insert(id, Some(instance)).is_none();
        this.emit_signal("enemy_spawned", vslice![root]);
        if despawned_meanwhile && this.is_instance_valid() {
            Self::take_back(this, id);
        }
        root.is_instance_valid().then_some(root)
    }

    /// False if `id` is not an enemy of this spawner's that is in the world.
    pub(super) fn take_back(this: &Gd<Self>, id: InstanceId) -> bool {
        let mut this = this.clone();
        let Some(entry) = this.bind_mut().stock.in_world.remove(&id) else { return false };
        let Some(instance) = entry.filter(|instance| instance.root.is_instance_valid()) else { return true };
        let mut root = instance.root.clone();
        instance.pawn.membership.take();
        instance.pawn.leave_roster();
        instance.pawn.wind_down();
        if !this.is_instance_valid() || !root.is_instance_valid() {
            return true;
        }
        this.bind_mut().stock.leaving.push(instance);
        root.hide();
        if this.is_instance_valid() && root.is_instance_valid() {
            this.emit_signal("enemy_despawned", vslice![root]);
        }
        true
    }

    /// Moves those who are done out of the tree and into the pool.
    pub(super) fn collect(this: &mut Gd<Self>) {
        let ledger = this.bind().stock.ledger.clone();
        for id in ledger.departed.take() {
            let has_left = |instance: &Instance| instance.pawn.membership.borrow().is_none();
            if this.is_instance_valid()
                && this
                    .bind()
                    .stock
                    .in_world
                    .get(&id)
                    .is_some_and(|entry| entry.as_ref().is_none_or(has_left))
            {
                Self::take_back(this, id);
            }
        }
        while this.is_instance_valid() {
            let Some(mut instance) = this.bind_mut().stock.leaving.pop() else { break };
            if !instance.root.is_instance_valid() {
                continue;
            }
            instance.root.get_parent().into_iter().for_each(|mut parent| parent.remove_child(&instance.root));
            if instance.root.is_instance_valid() {
                if this.is_instance_valid() {
                    this.bind_mut().put_away(instance)
                } else {
                    instance.root.queue_free()
                }
            }
        }
    }
}
