//! The spawner's enemies, in the world and in the pool.

use super::instance::Instance;
use crate::pawn::membership::{Ledger, Membership};
use enemy_ai_core::body::Shape;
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

pub(super) struct Pool {
    pub scene: Gd<PackedScene>,
    /// `None` if the scene is unusable.
    pub breed: Option<Breed>,
    /// Out of the tree, where they cost nothing and are in no group.
    pub waiting: VecDeque<Instance>,
    pub made: u32,
}

#[derive(Default)]
pub(super) struct Stock {
    pub ledger: Rc<Ledger>,
    /// `None` while an enemy's scripts are being run for its launch.
    pub in_world: FxHashMap<InstanceId, Option<Instance>>,
    pub pools: Vec<Pool>,
    /// Despawned in a physics callback perhaps, where no body may leave the tree.
    pub leaving: Vec<Instance>,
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
            .filter(|instance| instance.pawn.body().is_none_or(|body| body.is_inside_tree()))
    }

    pub fn free_pooled(&mut self) {
        self.ledger.closed.set(true);
        self.pools
            .drain(..)
            .flat_map(|pool| pool.waiting)
            .for_each(|instance| crate::scene::free_orphan(instance.root));
    }

    pub fn pool(&mut self, scene: &Gd<PackedScene>) -> Option<&mut Pool> {
        self.pools.iter_mut().find(|pool| pool.scene == *scene)
    }

    /// One that is still in the tree keeps its name, by which other peers know it.
    pub fn take(&mut self, scene: &Gd<PackedScene>, name: Option<&str>) -> Option<Instance> {
        let fits = |instance: &Instance| instance.scene == *scene && instance.is_usable();
        if let Some(index) = name.and_then(|name| {
            self.leaving.iter().position(|instance| fits(instance) && instance.root.get_name() == name)
        }) {
            return Some(self.leaving.remove(index));
        }
        while let Some(instance) = self.pool(scene).and_then(|pool| pool.waiting.pop_front()) {
            if instance.is_usable() {
                return Some(instance);
            }
            instance.discard();
        }
        self.leaving.pop_if(|instance| name.is_none() && fits(instance))
    }
}
