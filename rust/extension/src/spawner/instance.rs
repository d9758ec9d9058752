//! One copy of the enemy scene.

use super::first_life::FirstLife;
use crate::nodes::AIHealth;
use crate::pawn::{Pawn, Setup};
use crate::scene;
use godot::classes::NavigationAgent3D;
use godot::prelude::*;
use std::rc::Rc;

pub(super) const SPAWNED_FROM: &str = "_ai_spawned_from";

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
    pub fn measure(&self) -> enemy_ai_core::body::Shape {
        let Some(body) = self.pawn.body() else { return Default::default() };
        let mut shape = crate::body::measure(&body);
        shape.origin_height -=
            scene::chain_below(body, &self.root).map(|node| node.get_position().y).sum::<f32>();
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
            if let Some(mut other) = self.root.get_parent() {
                other.remove_child(&self.root);
            }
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
                first_life.resume();
                AIHealth::announce_health(self.pawn.health());
                if self.root.is_instance_valid() {
                    scene::call_reuse_hooks(&self.root);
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
