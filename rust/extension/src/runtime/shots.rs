//! The start and the end of a projectile's flight, both of which reach scripts.

use super::projectiles::{Flying, HitDealer, Visual};
use super::world::Landing;
use super::worlds;
use crate::convert::{actor_node, lookup, to_engine};
use crate::resources::values::Scene;
use crate::scene;
use enemy_ai_core::combat::{Impact, Projectile};
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{PhysicsBody3D, World3D};
use godot::prelude::*;

pub fn launch_projectile(
    shot: Projectile,
    dealer: Option<Box<dyn HitDealer>>,
    scene: &Scene,
    body: &Gd<Node3D>,
) -> Option<()> {
    let (world, scene_id) = (body.get_world_3d()?, scene.as_ref().map(Gd::instance_id));
    let spare =
        worlds::with_world(&world, |context| context.projectiles.take_spare(scene_id, &mut context.rays))?;
    let (is_reused, mut level) = (spare.is_some(), level_of(body)?);
    let mut visual = spare.or_else(|| {
        let node = scene.as_ref().and_then(|scene| instantiate(scene, &world));
        let mut node =
            node.or_else(|| worlds::with_world(&world, |context| context.projectiles.make_bolt()))?;
        node.set_as_top_level(true);
        let bodies =
            scene::descendants::<PhysicsBody3D>(&node).into_iter().chain(node.clone().try_cast().ok());
        let colliders = bodies.map(|body| body.get_rid()).collect();
        Some(Visual {
            colliders,
            scene: scene_id,
            basis: node.get_basis(),
            process_mode: node.get_process_mode(),
            node,
        })
    })?;
    let up = if shot.direction.y.abs() > 0.99 { Vector3::BACK } else { Vector3::UP };
    let facing = Transform3D::IDENTITY.looking_at_ex(to_engine(shot.direction)).up(up).done().basis;
    visual.node.set_transform(Transform3D::new(facing * visual.basis, to_engine(shot.at)));
    if is_reused {
        visual.node.set_process_mode(visual.process_mode);
        visual.node.show();
        scene::is_in_tree(&visual.node).then(|| scene::call_reuse_hooks(&visual.node));
    } else if level.is_instance_valid() {
        level.add_child_ex(&visual.node).internal(InternalMode::BACK).done();
    }
    if !scene::is_in_tree(&visual.node) {
        scene::free_orphan(visual.node);
        return None;
    }
    visual.node.reset_physics_interpolation();
    worlds::with_world(&world, |context| {
        let id = context.sim.borrow_mut().launch(shot);
        visual.colliders.iter().for_each(|body| context.rays.keep_seeing_through(*body));
        context.projectiles.flying.insert(id, Flying { visual, dealer });
    })
}

/// The top node of the body's world, so that a shot outlives its shooter but not its level.
fn level_of(body: &Gd<Node3D>) -> Option<Gd<Node>> {
    let viewport = body.get_viewport()?.upcast::<Node>();
    scene::ancestry(body.clone()).skip(1).take_while(|node| *node != viewport).last().or(Some(viewport))
}

fn instantiate(scene: &Gd<PackedScene>, world: &Gd<World3D>) -> Option<Gd<Node3D>> {
    let node = scene::instantiate(scene);
    if node.is_none() {
        let problem = "a bolt flies instead of this projectile_scene, because its root is not a Node3D. Change its type.";
        worlds::with_world(world, |context| context.warn_once(scene.instance_id(), problem));
    }
    node
}

pub(super) fn end_flight(Landing { flying: Flying { mut visual, dealer }, impact, world }: Landing) {
    let hit = if let Impact::Hit(hit) = impact { Some(hit) } else { None };
    if impact != Impact::OutOfRange && dealer.as_ref().is_none_or(|dealer| !dealer.is_void()) {
        scene::call_hook(&visual.node, "_on_impact", vslice![hit.and_then(|hit| actor_node(hit.victim))]);
        dealer.zip(hit).into_iter().for_each(|(dealer, hit)| dealer.deal(hit));
    }
    if scene::is_in_tree(&visual.node) {
        visual.node.hide();
    }
    if let Some(world) = lookup(Some(world)).filter(|_| scene::is_in_tree(&visual.node)) {
        visual.node.set_process_mode(ProcessMode::DISABLED);
        worlds::with_world(&world, |context| {
            context.projectiles.spare.entry(visual.scene).or_default().push(visual)
        });
    }
}
