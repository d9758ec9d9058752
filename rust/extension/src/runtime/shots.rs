//! The start and the end of a projectile's flight, both of which reach scripts.

use super::context::WorldContext;
use super::projectiles::{Batch, Flying, HitDealer, Look, ProjectileViews, Visual};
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
use std::rc::Rc;

/// In seconds.
const BLAST_TIME: f64 = 5.0;
/// While a world has this many shots in flight, new ones that are only meshes are drawn in batches.
const MOST_NODES: usize = 100;

/// `announce` is told where each shot starts and is going, before it hurts anyone. Without a `dealer`, they are only
/// shown.
pub fn fire(
    shots: impl IntoIterator<Item = Projectile>,
    dealer: Option<Rc<dyn HitDealer>>,
    weapon: &Weapon,
    body: &Spatial,
    announce: impl Fn(Vec3, Vec3),
) -> Option<()> {
    for mut shot in shots {
        let (from, world) = (shot.at, body.is_in_tree().then(|| body.world())??);
        if !shot.is_instant() {
            let to = from + shot.direction * shot.range();
            launch(shot, dealer.clone(), weapon, body);
            announce(from, to);
            continue;
        }
        let (impact, hits) = worlds::with_world(world, |context| {
            context.sim.borrow_mut().shoot(&mut shot, &mut *context.rays)
        })?;
        if let Impact::Blast(radius) = impact {
            show_blast(weapon.blast_scene, shot.at, radius, body);
        }
        announce(from, shot.at);
        dealer.iter().for_each(|dealer| hits.iter().for_each(|hit| dealer.deal(hit)));
    }
    Some(())
}

fn launch(
    shot: Projectile,
    dealer: Option<Rc<dyn HitDealer>>,
    weapon: &Weapon,
    body: &Spatial,
) -> Option<()> {
    let world = body.world()?;
    let look = match batch_for(weapon.scene, body) {
        Some(batch) => Look::Batched(batch),
        None => Look::Node(Box::new(node_for(&shot, weapon.scene, body)?)),
    };
    worlds::with_world(world, |context| {
        if let Look::Node(visual) = &look {
            visual.colliders.iter().for_each(|body| context.rays.keep_seeing_through(*body));
        }
        let id = context.sim.borrow_mut().launch(shot, &mut *context.rays);
        let flying = Flying { look, dealer, blast_scene: weapon.blast_scene, blast_hits: Vec::new() };
        context.projectiles.flying.insert(id, flying);
    })
}

fn make_node(scene: Option<InstanceId>, world: World) -> Option<Spatial> {
    let own = lookup::<PackedScene>(scene).and_then(|scene| instantiate(&scene, world));
    own.or_else(|| worlds::with_world(world, |context| world.space.make_bolt(&context.projectiles.bolt_look)))
}

/// Its place among the batches. `None` if a node should show the shot.
fn batch_for(scene: Option<InstanceId>, body: &Spatial) -> Option<usize> {
    let world = body.world()?;
    let (place, is_ready) = worlds::with_world(world, |context| {
        let ProjectileViews { flying, batches, .. } = &mut context.projectiles;
        (flying.len() >= MOST_NODES).then_some(())?;
        let Some(place) = batches.iter().position(|batch| batch.scene == scene) else {
            batches.push(Batch { scene, drawing: None, runs: None });
            return Some((batches.len() - 1, false));
        };
        Some((place, batches[place].drawing.as_ref()?.node().is_some_and(|node| node.is_inside_tree())))
    })??;
    if !is_ready {
        let sample = make_node(scene, world)?;
        let drawing = world.space.make_shot_batch(&sample);
        scene::free_orphan(sample);
        let (drawing, level) = (drawing?, level_of(body));
        let node = drawing.node()?;
        match level {
            Some(mut level) => level.add_child_ex(&node).internal(InternalMode::BACK).done(),
            None => node.free(),
        }
        worlds::with_world(world, |context| context.projectiles.batches[place].drawing = Some(drawing))?;
    }
    Some(place)
}

fn node_for(shot: &Projectile, scene: Option<InstanceId>, body: &Spatial) -> Option<Visual> {
    let world = body.is_in_tree().then(|| body.world())??;
    let spare =
        worlds::with_world(world, |context| context.projectiles.take_spare(scene, &mut *context.rays))?;
    let (is_reused, mut level) = (spare.is_some(), level_of(body)?);
    let mut visual = spare.or_else(|| {
        let node = make_node(scene, world)?;
        Some(Visual {
            root: node.space().scene_root(&node),
            colliders: node.space().colliders_in(&node),
            scene,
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
    Some(visual)
}

/// In the level that `near` is in. This reaches scripts.
fn show_blast(scene: Option<InstanceId>, at: Vec3, radius: f32, near: &Spatial) -> Option<()> {
    let own = lookup::<PackedScene>(scene);
    let size = if own.is_some() { 1.0 } else { radius * near.space().blast_scale() };
    (size > 0.0).then_some(())?;
    let mut blast = space::instantiate(&own.or_else(|| near.space().blast_scene())?, near.space())?;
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
pub(super) fn level_of(body: &Spatial) -> Option<Gd<Node>> {
    let viewport = body.is_in_tree().then(|| body.get_viewport())??.upcast::<Node>();
    scene::ancestry(body.node()).skip(1).take_while(|node| *node != viewport).last().or(Some(viewport))
}

/// The presets name the addon's own shots in 3D, and serve a flat world too.
fn flat_twin(scene: &Gd<PackedScene>) -> Option<Gd<PackedScene>> {
    let path = scene.get_path().to_string();
    let name = path.strip_prefix("res://addons/enemy_ai/scenes/effects/")?;
    try_load(&format!("res://addons/enemy_ai/scenes/2d/effects/{name}")).ok()
}

fn instantiate(scene: &Gd<PackedScene>, world: World) -> Option<Spatial> {
    let twin = world.space.is_flat().then(|| flat_twin(scene)).flatten();
    let node = space::instantiate(twin.as_ref().unwrap_or(scene), world.space);
    if node.is_none() {
        let problem = &format!(
            "a bolt flies instead of this projectile_scene, because its root is not a Node{}. Change its type.",
            world.space.name()
        );
        worlds::with_world(world, |context| context.warn_once(scene.instance_id(), problem));
    }
    node
}

pub(super) fn end_flight(
    Landing { flying: Flying { look, dealer, blast_scene, blast_hits }, at, impact, world }: Landing,
) {
    if impact != Impact::OutOfRange && dealer.as_ref().is_none_or(|dealer| !dealer.is_void()) {
        let hit = if let Impact::Hit(hit) = &impact { Some(hit) } else { None };
        if let Look::Node(visual) = &look {
            scene::call_hook(
                &visual.node,
                "_on_impact",
                vslice![hit.and_then(|hit| actor_node(hit.victim)).map(Gd::from)],
            );
        }
        if let Impact::Blast(radius) = impact {
            node_of(&look, world).and_then(|near| show_blast(blast_scene, at, radius, &near));
        }
        dealer
            .into_iter()
            .for_each(|dealer| hit.into_iter().chain(&blast_hits).for_each(|hit| dealer.deal(hit)));
    }
    let Look::Node(mut visual) = look else { return };
    if scene::is_in_tree(&visual.node) {
        visual.node.set_visible(false);
    }
    if world.exists() && visual.node.is_in_tree() {
        visual.node.set_process_mode(ProcessMode::DISABLED);
        worlds::with_world(world, |context| {
            context.projectiles.spare.entry(visual.scene).or_default().push(*visual)
        });
    }
}

fn node_of(look: &Look, world: World) -> Option<Spatial> {
    match look {
        Look::Node(visual) => visual.node.is_in_tree().then(|| visual.node.clone()),
        Look::Batched(batch) => {
            let node = |context: &mut WorldContext| {
                context.projectiles.batches.get(*batch)?.drawing.as_ref()?.node()
            };
            space::of(worlds::with_world(world, node)??)
        }
    }
}
