//! The spawner's enemies, in the world and in the pool.

use super::EnemySpawner;
use super::instance::Instance;
use super::ledger::{Ledger, Membership};
use crate::convert::to_engine;
use enemy_ai_core::Shape;
use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Stock {
    ledger: Rc<Ledger>,
    /// `None` while an enemy's scripts are being run for its launch.
    in_world: FxHashMap<InstanceId, Option<Instance>>,
    /// Out of the tree, where they cost nothing and are in no group.
    pooled: VecDeque<Instance>,
    /// Despawned in a physics callback perhaps, where no body may leave the tree.
    leaving: Vec<Instance>,
    /// The scene last looked at, and its enemy's size unless it is unusable.
    inspected: Option<(InstanceId, Option<Shape>)>,
    pub navigation_layers: u32,
    made: u32,
}

impl Stock {
    pub fn alive_count(&self) -> u32 {
        self.ledger.alive.get()
    }

    pub fn pooled_count(&self) -> usize {
        self.pooled.iter().chain(&self.leaving).filter(|instance| instance.root.is_instance_valid()).count()
    }

    pub fn free_pooled(&mut self) {
        self.ledger.closed.set(true);
        self.pooled.drain(..).for_each(|instance| crate::scene::free_orphan(instance.root));
    }
}

impl EnemySpawner {
    /// The size of an enemy, or `None` if the scene is missing or unusable.
    pub(super) fn enemy_shape(this: &mut Gd<Self>) -> Option<Shape> {
        let Some(scene) = this.bind().enemy_scene.clone() else {
            this.bind_mut()
                .complain("nothing spawns, because enemy_scene is not set. Choose a scene in the inspector.");
            return None;
        };
        if let Some((_, shape)) =
            this.bind().stock.inspected.filter(|inspected| inspected.0 == scene.instance_id())
        {
            return shape;
        }
        let instance = Instance::new(&scene);
        let spawner = &mut *this.bind_mut();
        let instance = instance.inspect_err(|problem| spawner.complain(problem)).ok();
        let shape = instance.as_ref().map(Instance::measure);
        spawner.stock.navigation_layers =
            instance.as_ref().and_then(Instance::navigation_layers).unwrap_or(1);
        spawner.stock.pooled.drain(..).for_each(|mut stale| stale.root.queue_free());
        (spawner.stock.inspected, spawner.stock.made) = (Some((scene.instance_id(), shape)), 1);
        spawner.stock.pooled.extend(instance);
        shape
    }

    fn make(this: &mut Gd<Self>) -> Option<Instance> {
        let scene = this.bind().enemy_scene.clone()?;
        this.bind_mut().stock.made += 1;
        Instance::new(&scene).ok()
    }

    pub(super) fn prewarm(this: &mut Gd<Self>) {
        let is_short = |this: &Gd<Self>| i64::from(this.bind().stock.made) < this.bind().prewarm_count;
        while is_short(this) && Self::enemy_shape(this).is_some() && is_short(this) {
            let instance = Self::make(this);
            this.bind_mut().stock.pooled.extend(instance);
        }
    }

    pub(super) fn launch(this: &mut Gd<Self>, feet: Vec3, yaw: f32, shape: &Shape) -> Option<Gd<Node3D>> {
        let usable = |instance: &Instance| {
            instance.root.is_instance_valid() && !instance.root.is_queued_for_deletion()
        };
        let reused = {
            let stock = &mut this.bind_mut().stock;
            let scene = stock.inspected?.0;
            let leaving = |stock: &mut Stock| stock.leaving.pop_if(|instance| instance.scene == scene);
            std::iter::from_fn(|| stock.pooled.pop_front().or_else(|| leaving(stock))).find(usable)
        };
        let mut instance = reused.or_else(|| Self::make(this))?;
        let (root, id) = (instance.root.clone(), instance.root.instance_id());
        let (target, seed) = {
            let spawner = &mut *this.bind_mut();
            instance.pawn.membership.replace(Some(Membership::new(&spawner.stock.ledger, id)));
            spawner.stock.in_world.insert(id, None);
            (spawner.get_target(), spawner.random.seed())
        };
        instance.launch(
            &mut this.clone().upcast(),
            to_engine(feet + Vec3::Y * shape.origin_height),
            yaw,
            target,
            seed,
        );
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
            let is_current = this.is_instance_valid()
                && this.bind().stock.inspected.is_some_and(|inspected| inspected.0 == instance.scene);
            if !instance.root.is_instance_valid() {
                continue;
            }
            if is_current && instance.pawn.body().is_some() {
                this.bind_mut().stock.pooled.push_back(instance);
            } else {
                instance.root.queue_free();
            }
        }
    }
}
