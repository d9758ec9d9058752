//! Shots on their way. A projectile's node is only for looks, and is kept for the next shot.

use super::stage::Stage;
use crate::convert::{actor_node, to_engine};
use crate::pawn::Blow;
use crate::profiles::SharedSettings;
use crate::profiles::values::Scene;
use crate::scene;
use enemy_ai_core::combat::Shooter;
use enemy_ai_core::ids::ActorId;
use glam::Vec3;
use godot::classes::base_material_3d::ShadingMode;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{BoxMesh, MeshInstance3D, StandardMaterial3D, World3D};
use godot::prelude::*;

pub struct Shot {
    pub at: Vec3,
    pub direction: Vec3,
    pub range_left: f32,
    pub shooter: Shooter,
    pub settings: SharedSettings,
    /// `None` on a peer that only shows the shot.
    pub blow: Option<Blow>,
}

impl Shot {
    /// Moves it on. If that ends it, the result holds whom it hit.
    pub fn advance(&mut self, distance: f32, stage: &mut Stage) -> Option<Ending> {
        if self.blow.as_ref().is_some_and(Blow::is_void) {
            return Some(Ending::Spent);
        }
        let (from, config) = (self.at, &self.settings.borrow().config);
        let end = from + self.direction * distance.min(self.range_left);
        let wall = stage.rays.obstacle(from, end, config.senses.sight_mask);
        let to = wall.unwrap_or(end);
        let victim = self.shooter.first_victim(from, to, config, &stage.actors.cast, &stage.crowd);
        self.at = victim.map_or(to, |(_, share)| from.lerp(to, share));
        self.range_left -= distance;
        match (victim, wall) {
            (Some((victim, _)), _) => Some(Ending::Victim(victim)),
            (_, Some(_)) => Some(Ending::Wall),
            _ => (self.range_left <= 0.0).then_some(Ending::Spent),
        }
    }

    /// This reaches scripts.
    pub fn land(&self, ending: Ending) {
        if let (Some(blow), Some(victim)) = (&self.blow, ending.victim()) {
            blow.land(victim, Some(self.direction));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Victim(ActorId),
    Wall,
    Spent,
}

impl Ending {
    fn victim(self) -> Option<Gd<Node3D>> {
        if let Self::Victim(victim) = self { actor_node(victim) } else { None }
    }
}

struct Visual {
    node: Gd<Node3D>,
    scene: Option<InstanceId>,
    /// As its scene has them.
    basis: Basis,
    process_mode: ProcessMode,
}

#[derive(Default)]
pub struct Projectiles {
    flying: Vec<(Shot, f32, Visual)>,
    /// Hidden and disabled, and freed with the level that they are in.
    spare: Vec<Visual>,
    bolt: Option<Gd<BoxMesh>>,
}

impl Projectiles {
    pub fn is_empty(&self) -> bool {
        self.flying.is_empty()
    }

    fn take_spare(&mut self, scene: Option<InstanceId>) -> Option<Visual> {
        self.spare.retain(|visual| scene::is_in_tree(&visual.node) && !visual.node.is_queued_for_deletion());
        Some(self.spare.swap_remove(self.spare.iter().position(|visual| visual.scene == scene)?))
    }

    fn make_bolt(&mut self) -> Gd<Node3D> {
        let mesh = self.bolt.get_or_insert_with(|| {
            let (mut mesh, mut material) = (BoxMesh::new_gd(), StandardMaterial3D::new_gd());
            material.set_shading_mode(ShadingMode::UNSHADED);
            material.set_albedo(Color::from_rgb(1.0, 0.75, 0.3));
            mesh.set_size(Vector3::new(0.07, 0.07, 0.6));
            mesh.set_material(&material);
            mesh
        });
        let mut bolt = MeshInstance3D::new_alloc();
        bolt.set_name("Projectile");
        bolt.set_mesh(&*mesh);
        bolt.upcast()
    }
}

/// This reaches scripts.
pub fn launch(shot: Shot, speed: f32, scene: &Scene, body: &Gd<Node3D>) -> Option<()> {
    let (world, scene_id) = (body.get_world_3d()?, scene.as_ref().map(Gd::instance_id));
    let spare = super::with_stage(&world, |stage| stage.projectiles.take_spare(scene_id))?;
    let (is_reused, mut level) = (spare.is_some(), level_of(body)?);
    let mut visual = spare.or_else(|| {
        let node = scene.as_ref().and_then(|scene| instantiate(scene, &world));
        let mut node = node.or_else(|| super::with_stage(&world, |stage| stage.projectiles.make_bolt()))?;
        node.set_as_top_level(true);
        Some(Visual { scene: scene_id, basis: node.get_basis(), process_mode: node.get_process_mode(), node })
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
    super::with_stage(&world, |stage| stage.projectiles.flying.push((shot, speed, visual)))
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
        super::with_stage(world, |stage| stage.warn_once(scene.instance_id(), problem));
    }
    node
}

pub struct Impact(Shot, Ending, Visual, InstanceId);

pub(super) fn advance(stage: &mut Stage, delta: f32, impacts: &mut Vec<Impact>) {
    let mut flying = std::mem::take(&mut stage.projectiles.flying);
    let mut index = 0;
    while let Some((shot, speed, visual)) = flying.get_mut(index) {
        if !scene::is_in_tree(&visual.node) {
            flying.swap_remove(index);
            continue;
        }
        stage.actors.cast.keep(shot.shooter.target);
        let ending = visual.node.can_process().then(|| shot.advance(*speed * delta, stage)).flatten();
        visual.node.set_position(to_engine(shot.at));
        if let Some(ending) = ending {
            let (shot, _, visual) = flying.swap_remove(index);
            impacts.push(Impact(shot, ending, visual, stage.world));
        } else {
            index += 1;
        }
    }
    stage.projectiles.flying = flying;
}

impl Impact {
    pub(super) fn deliver(self) {
        let Self(shot, ending, mut visual, world) = self;
        if ending != Ending::Spent {
            scene::call_hook(&visual.node, "_on_impact", vslice![ending.victim()]);
        }
        shot.land(ending);
        if scene::is_in_tree(&visual.node) {
            visual.node.hide();
        }
        if let Some(world) = crate::convert::lookup(Some(world)).filter(|_| scene::is_in_tree(&visual.node)) {
            visual.node.set_process_mode(ProcessMode::DISABLED);
            super::with_stage(&world, |stage| stage.projectiles.spare.push(visual));
        }
    }
}
