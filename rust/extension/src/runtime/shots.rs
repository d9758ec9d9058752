//! The start and the end of a projectile's flight, both of which reach scripts.

use super::projectiles::{Flying, HitDealer, Visual};
use super::world::Landing;
use super::worlds;
use crate::resources::Weapon;
use crate::space;
use crate::space::{Spatial, World, actor_node};
use crate::support::convert::lookup;
use crate::support::scene;
use enemy_ai_core::rules::attack::{Impact, Projectile};
use glam::Vec3;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;

/// In seconds.
const BLAST_TIME: f64 = 5.0;

/// `announce` is told where the shot is going, before it hurts anyone. Without a `dealer`, it is only shown.
pub fn fire(
    mut shot: Projectile,
    dealer: Option<Box<dyn HitDealer>>,
    weapon: &Weapon,
    body: &Spatial,
    announce: impl FnOnce(Vec3),
) -> Option<()> {
    if !shot.is_instant() {
        let to = shot.at + shot.direction * shot.range();
        launch(shot, dealer, weapon, body);
        announce(to);
        return Some(());
    }
    let (impact, hits) = worlds::with_world(body.world()?, |context| {
        context.sim.borrow_mut().shoot(&mut shot, &mut *context.rays)
    })?;
    if let Impact::Blast(radius) = impact {
        show_blast(weapon.blast_scene, shot.at, radius, body);
    }
    announce(shot.at);
    dealer.map(|dealer| hits.into_iter().for_each(|hit| dealer.deal(hit)))
}

fn launch(
    shot: Projectile,
    dealer: Option<Box<dyn HitDealer>>,
    weapon: &Weapon,
    body: &Spatial,
) -> Option<()> {
    let (world, scene_id, scene) = (body.world()?, weapon.scene, lookup::<PackedScene>(weapon.scene));
    let spare =
        worlds::with_world(world, |context| context.projectiles.take_spare(scene_id, &mut *context.rays))?;
    let (is_reused, mut level) = (spare.is_some(), level_of(body)?);
    let mut visual = spare.or_else(|| {
        let node = scene.as_ref().and_then(|scene| instantiate(scene, world));
        let node = node.or_else(|| {
            worlds::with_world(world, |context| world.space.make_bolt(&context.projectiles.bolt_look))
        })?;
        Some(Visual {
            root: node.space().scene_root(&node),
            colliders: node.space().colliders_in(&node),
            scene: scene_id,
            process_mode: node.get_process_mode(),
            node,
        })
    })?;
    visual.root.point(shot.direction);
    visual.root.put(shot.at);
    if is_reused {
        visual.node.set_process_mode(visual.process_mode);
        visual.node.set_visible(true);
        scene::is_in_tree(&visual.node).then(|| scene::call_reuse_hooks(&visual.node));
    } else if level.is_instance_valid() {
        level.add_child_ex(&*visual.node).internal(InternalMode::BACK).done();
    }
    if !scene::is_in_tree(&visual.node) {
        scene::free_orphan(visual.node);
        return None;
    }
    visual.node.reset_physics_interpolation();
    worlds::with_world(world, |context| {
        visual.colliders.iter().for_each(|body| context.rays.keep_seeing_through(*body));

        let id = context.sim.borrow_mut().launch(shot, &mut *context.rays);
        context
            .projectiles
            .flying
            .insert(id, Flying { visual, dealer, blast_scene: weapon.blast_scene, blast_hits: Vec::new() });
    })
}

/// In the level that `near` is in. This reaches scripts.
fn show_blast(scene: Option<InstanceId>, at: Vec3, radius: f32, near: &Spatial) -> Option<()> {
    let own = lookup::<PackedScene>(scene);
    let size = if own.is_some() { 1.0 } else { radius };
    let mut blast = space::instantiate(&own.or_else(|| near.space().blast_scene())?)?;
    let Some(mut level) = scene::is_in_tree(near).then(|| level_of(near)).flatten() else {
        Gd::from(blast).free();
        return None;
    };
    let free = blast.callable("queue_free");
    blast.space().set_apart(&blast, at);
    blast.space().scale_by(&blast, size);
    level.add_child_ex(&*blast).internal(InternalMode::BACK).done();
    let tween = scene::is_in_tree(&blast).then(|| blast.call("create_tween", &[]))?;
    tween.call("tween_callback", vslice![free]).call("set_delay", vslice![BLAST_TIME]);
    Some(())
}

/// The top node of the body's world, so that a shot outlives its shooter but not its level.
fn level_of(body: &Spatial) -> Option<Gd<Node>> {
    let viewport = body.get_viewport()?.upcast::<Node>();
    scene::ancestry(body.node()).skip(1).take_while(|node| *node != viewport).last().or(Some(viewport))
}

fn instantiate(scene: &Gd<PackedScene>, world: World) -> Option<Spatial> {
    let node = space::instantiate(scene);
    if node.is_none() {
        let problem = "a bolt flies instead of this projectile_scene, because its root is not a Node3D. Change its type.";
        worlds::with_world(world, |context| context.warn_once(scene.instance_id(), problem));
    }
    node
}

pub(super) fn end_flight(
    Landing { flying: Flying { mut visual, dealer, blast_scene, blast_hits }, impact, world }: Landing,
) {
    let hit = if let Impact::Hit(hit) = impact { Some(hit) } else { None };
    if impact != Impact::OutOfRange && dealer.as_ref().is_none_or(|dealer| !dealer.is_void()) {
        scene::call_hook(
            &visual.node,
            "_on_impact",
            vslice![hit.and_then(|hit| actor_node(hit.victim)).map(Gd::from)],
        );
        if let (Impact::Blast(radius), Some(at)) = (impact, visual.node.position()) {
            show_blast(blast_scene, at, radius, &visual.node);
        }
        dealer.into_iter().for_each(|dealer| hit.iter().chain(&blast_hits).for_each(|hit| dealer.deal(*hit)));
    }
    if scene::is_in_tree(&visual.node) {
        visual.node.set_visible(false);
    }
    if world.exists() && visual.node.is_in_tree() {
        visual.node.set_process_mode(ProcessMode::DISABLED);
        worlds::with_world(world, |context| {
            context.projectiles.spare.entry(visual.scene).or_default().push(visual)
        });
    }
}
