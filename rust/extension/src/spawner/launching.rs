//! Sends enemies into the world, and takes them back.

use super::EnemySpawner;
use super::instance::Instance;
use super::stock::Breed;
use crate::convert::{actor_id, to_engine};
use crate::pawn::SavedPawn;
use crate::pawn::membership::Membership;
use crate::runtime;
use glam::Vec3;
use godot::prelude::*;

impl EnemySpawner {
    /// For a spawner inside an enemy that is being reused.
    pub(super) fn start_over(mut this: Gd<Self>) {
        let present = {
            let spawner = &mut *this.bind_mut();
            spawner.call_off();
            (spawner.running, spawner.unplaced, spawner.schedule, spawner.wave_progress, spawner.director) =
                Default::default();
            spawner.stock.in_world()
        };
        for id in present {
            this.is_instance_valid().then(|| Self::take_back(&this, id));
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
        // Nobody has seen it go, so its foes would carry their grudges over to its next life.
        if let Some(body) = instance.pawn.body().filter(|body| saved.is_none() && body.is_inside_tree()) {
            let body = actor_id(body.instance_id());
            runtime::for_each_stage(move |stage| stage.forget(body));
        }
        instance.name(saved.map(|saved| saved.0), number, this.upcast_ref());
        instance.launch(
            &mut this.clone().upcast(),
            to_engine(feet + Vec3::Y * breed.shape.origin_height),
            yaw,
            target,
            seed,
        );
        if let Some((_, saved)) = saved {
            instance.pawn.load(saved);
        }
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
        let Some(ledger) = this.is_instance_valid().then(|| this.bind().stock.ledger.clone()) else { return };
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
            let Some(instance) = this.bind_mut().stock.leaving.pop() else { break };
            if !instance.root.is_instance_valid() {
                continue;
            }
            if let Some(mut parent) = instance.root.get_parent() {
                parent.remove_child(&instance.root);
            }
            let is_whole = this.is_instance_valid() && instance.root.is_instance_valid();
            // A spawner inside its own pool would never be freed.
            if is_whole && !instance.root.is_ancestor_of(&*this) {
                this.bind_mut().put_away(instance)
            } else {
                instance.discard()
            }
        }
    }
}
