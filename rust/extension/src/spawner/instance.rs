//! One copy of the enemy scene, and what it takes to make it like new.

use super::EnemySpawner;
use crate::convert::lookup;
use crate::nodes::AIHealth;
use crate::pawn::{Pawn, Setup};
use crate::scene;
use enemy_ai_core::health::Health;
use godot::classes::{AnimationPlayer, CollisionObject3D, NavigationAgent3D, Skeleton3D};
use godot::prelude::*;
use std::rc::Rc;

const REUSE_HOOK: &str = "_reset_for_reuse";
pub(super) const SPAWNED_FROM: &str = "_ai_spawned_from";

/// The scene as it was just after its first `_ready`.
struct FirstLife {
    poses: Vec<(InstanceId, Transform3D, bool)>,
    layers: Vec<(InstanceId, u32, u32)>,
    spawners: Vec<InstanceId>,
    groups: Array<StringName>,
    health: Health,
    profile_health: f32,
}

pub struct Instance {
    pub root: Gd<Node3D>,
    pub scene: Gd<PackedScene>,
    /// The root's name in its scene.
    kind: StringName,
    pub pawn: Rc<Pawn>,
    /// The properties of each brain on the body.
    setups: Vec<(Rc<Pawn>, Setup)>,
    basis: Basis,
    first_life: Option<FirstLife>,
}

impl Instance {
    pub fn new(scene: &Gd<PackedScene>) -> Result<Self, &'static str> {
        let node = scene.can_instantiate().then(|| scene.instantiate()).flatten();
        let node = node.ok_or(
            "nothing spawns, because its enemy scene cannot be instantiated. Open it and mend its errors.",
        )?;
        let brain = scene::descendants(&node).into_iter().find_map(Pawn::of);
        let pawn = brain.and_then(|brain| Pawn::on(&*brain.body()?));
        let (Ok(mut root), Some(pawn)) = (node.clone().try_cast::<Node3D>(), pawn) else {
            node.free();
            return Err(
                "nothing spawns, because its enemy scene has no brain. Give it a 3D root, and a body with an EnemyFSM or a FleeBrain.",
            );
        };
        // Enemies are the spawner's children, but must not follow it when it moves.
        root.set_as_top_level(true);
        root.set_meta(SPAWNED_FROM, &scene.instance_id().to_variant());
        let (setups, basis) = (setups_beside(&pawn), root.get_basis());
        Ok(Self { kind: root.get_name(), root, scene: scene.clone(), pawn, setups, basis, first_life: None })
    }

    pub fn is_usable(&self) -> bool {
        self.root.is_instance_valid() && !self.root.is_queued_for_deletion() && self.pawn.body().is_some()
    }

    pub fn discard(mut self) {
        if self.root.is_instance_valid() {
            self.root.queue_free();
        }
    }

    pub fn name(&mut self, saved: Option<&str>, number: u32, spawner: &Node) {
        if let Some(name) = saved {
            // One who is on the way out may still hold it.
            if let Some(mut holder) = scene::follow_path(spawner, name)
                .filter(|holder| *holder != self.root && holder.is_set_as_top_level())
            {
                holder.set_name(&format!("{name}_leaving{number}"));
            }
            self.root.set_name(name);
        } else if !self.root.is_inside_tree() {
            let kind = if self.kind.is_empty() { "Enemy".into() } else { self.kind.to_string() };
            self.root.set_name(&format!("{kind}_{number}"));
        }
    }

    /// The height of the root's origin above the body's feet, and the body's size.
    pub fn measure(&self) -> enemy_ai_core::Shape {
        let Some(body) = self.pawn.body() else { return Default::default() };
        let mut shape = crate::body::measure(&body);
        let ancestry = std::iter::successors(Some(body), |node| node.get_parent()?.try_cast().ok());
        shape.origin_height -=
            ancestry.take_while(|node| *node != self.root).map(|node| node.get_position().y).sum::<f32>();
        shape
    }

    pub fn navigation_layers(&self) -> Option<u32> {
        Some(scene::children::<NavigationAgent3D>(&*self.pawn.body()?).next()?.get_navigation_layers())
    }

    /// Places it and puts it to work. This runs scripts, which may free it.
    pub fn launch(
        &mut self,
        parent: &mut Gd<Node3D>,
        origin: Vector3,
        yaw: f32,
        target: Option<Gd<Node3D>>,
        seed: u64,
    ) {
        self.setups.iter().for_each(|(pawn, setup)| pawn.reset(setup, seed));
        let (own_target, given_target) = (self.pawn.setup().named, target.as_ref().map(Gd::instance_id));
        if target.is_some() {
            self.pawn.name(target);
        }
        if let Some(first_life) = &self.first_life {
            first_life.restore(&mut self.root, &self.pawn);
        }
        self.root
            .set_transform(Transform3D::new(Basis::from_axis_angle(Vector3::UP, yaw) * self.basis, origin));
        if self.root.get_parent().as_ref() != Some(&parent.clone().upcast()) {
            self.root.get_parent().into_iter().for_each(|mut other| other.remove_child(&self.root));
            match self.first_life {
                Some(_) => super::network::add_reused(parent, &mut self.root),
                None => parent.add_child(&self.root),
            }
        }
        if !scene::is_in_tree(&self.root) {
            return;
        }
        self.root.reset_physics_interpolation();
        self.pawn.enlist();
        self.pawn.pass_on_max_health();
        if !self.root.is_instance_valid() {
            return;
        }
        match &self.first_life {
            Some(first_life) => {
                first_life
                    .layers
                    .iter()
                    .filter_map(|layers| lookup(Some(layers.0)))
                    .for_each(crate::body::teleport);
                first_life
                    .spawners
                    .iter()
                    .filter_map(|id| lookup(Some(*id)))
                    .for_each(EnemySpawner::start_over);
                AIHealth::announce_health(self.pawn.health());
                if self.root.is_instance_valid() {
                    call_reuse_hooks(&self.root);
                }
            }
            None => {
                self.first_life = Some(FirstLife::of(&self.root, &self.pawn));
                self.setups = setups_beside(&self.pawn);
                // The spawner's target is given afresh to each life.
                let given = self
                    .setups
                    .iter_mut()
                    .filter(|(_, setup)| given_target.is_some() && setup.named == given_target);
                given
                    .filter(|(pawn, _)| Rc::ptr_eq(pawn, &self.pawn))
                    .for_each(|(_, setup)| setup.named = own_target);
            }
        }
    }
}

fn setups_beside(pawn: &Pawn) -> Vec<(Rc<Pawn>, Setup)> {
    let with_setup = |pawn: Rc<Pawn>| (pawn.clone(), pawn.setup().clone());
    pawn.body().iter().flat_map(|body| scene::children(body)).filter_map(Pawn::of).map(with_setup).collect()
}

pub fn call_reuse_hooks(root: &Gd<Node3D>) {
    root.clone().propagate_call(REUSE_HOOK);
}

impl FirstLife {
    fn of(root: &Gd<Node3D>, pawn: &Rc<Pawn>) -> Self {
        let nodes: Vec<Gd<Node3D>> = scene::descendants(root).into_iter().chain([root.clone()]).collect();
        let colliders = nodes.iter().filter_map(|node| node.clone().try_cast::<CollisionObject3D>().ok());
        Self {
            poses: nodes
                .iter()
                .map(|node| (node.instance_id(), node.get_transform(), node.is_visible()))
                .collect(),
            layers: colliders
                .map(|node| (node.instance_id(), node.get_collision_layer(), node.get_collision_mask()))
                .collect(),
            spawners: nodes
                .iter()
                .filter(|node| node.is_class("EnemySpawner"))
                .map(Gd::instance_id)
                .collect(),
            groups: root
                .get_groups()
                .iter_shared()
                .filter(|group| Some(group) != pawn.faction_group().as_ref())
                .collect(),
            health: pawn.health().bind().vitals.get(),
            profile_health: pawn.profile_health.get(),
        }
    }

    fn restore(&self, root: &mut Gd<Node3D>, pawn: &Rc<Pawn>) {
        pawn.health().bind().vitals.set(self.health);
        pawn.profile_health.set(self.profile_health);
        scene::descendants::<AnimationPlayer>(root).into_iter().for_each(rewind);
        scene::descendants::<Skeleton3D>(root)
            .into_iter()
            .for_each(|mut skeleton| skeleton.reset_bone_poses());
        for (id, transform, visible) in &self.poses {
            if let Some(mut node) = lookup::<Node3D>(Some(*id)) {
                node.set_transform(*transform);
                node.set_visible(*visible);
            }
        }
        for (id, layer, mask) in &self.layers {
            if let Some(mut collider) = lookup::<CollisionObject3D>(Some(*id)) {
                collider.set_collision_layer(*layer);
                collider.set_collision_mask(*mask);
            }
        }
        let is_the_engines = |group: &StringName| group.begins_with("_");
        for group in root
            .get_groups()
            .iter_shared()
            .filter(|group| !self.groups.contains(group) && !is_the_engines(group))
        {
            root.remove_from_group(&group);
        }
        self.groups
            .iter_shared()
            .filter(|group| !is_the_engines(group))
            .for_each(|group| root.add_to_group(&group));
    }
}

/// Undoes what the death animation did to properties other than transforms.
fn rewind(mut player: Gd<AnimationPlayer>) {
    if player.has_animation("RESET") {
        player.play_ex().name("RESET").custom_blend(0.0).done();
        player.advance(0.0);
    }
    player.stop();
    let autoplay = player.get("autoplay").stringify();
    if !autoplay.is_empty() {
        player.play_ex().name(&StringName::from(&autoplay)).done();
    }
}
