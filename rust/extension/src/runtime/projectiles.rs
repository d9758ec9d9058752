//! The nodes that show projectiles. They are only for looks, and are kept for the next shot.

use super::agent_handle::SharedSimulation;
use crate::space::d3::Rays;
use crate::support::convert::to_engine;
use crate::support::scene;
use enemy_ai_core::combat::{Hit, Impact};
use enemy_ai_core::sim::{ProjectileId, SimEvent, Simulation};
use glam::Vec3;
use godot::classes::base_material_3d::ShadingMode;
use godot::classes::node::ProcessMode;
use godot::classes::{BoxMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

/// Whoever fired a shot, as far as the shot is concerned.
pub trait HitDealer {
    /// Whether the shot must not land any more.
    fn is_void(&self) -> bool;
    /// This reaches scripts.
    fn deal(&self, hit: Hit);
}

pub(super) struct Visual {
    pub node: Gd<Node3D>,
    pub scene: Option<InstanceId>,
    /// As its scene has them.
    pub basis: Basis,
    pub process_mode: ProcessMode,
    /// Its own, which its ray must not hit.
    pub colliders: Vec<Rid>,
}

pub(super) struct Flying {
    pub visual: Visual,
    /// `None` on a peer that only shows the shot.
    pub dealer: Option<Box<dyn HitDealer>>,
    pub blast_scene: Option<InstanceId>,
    pub blast_hits: Vec<Hit>,
}

#[derive(Default)]
pub struct ProjectileViews {
    pub(super) flying: SecondaryMap<ProjectileId, Flying>,
    /// Hidden and disabled, and freed with the level that they are in.
    pub(super) spare: FxHashMap<Option<InstanceId>, Vec<Visual>>,
    bolt: Option<Gd<BoxMesh>>,
}

impl ProjectileViews {
    /// Tells the simulation which are paused or gone. Returns whether any is moving.
    pub(super) fn snapshot(&mut self, sim: &mut Simulation) -> bool {
        let mut any_moves = false;
        self.flying.retain(|id, flying| {
            let node = &flying.visual.node;
            let Some(projectile) = sim.projectile_mut(id).filter(|_| scene::is_in_tree(node)) else {
                sim.remove_projectile(id);
                return false;
            };
            projectile.is_paused = !node.can_process();
            if flying.dealer.as_ref().is_some_and(|dealer| dealer.is_void()) {
                projectile.cancel();
            }
            any_moves |= !projectile.is_paused;
            true
        });
        any_moves
    }

    /// Moves the nodes, and hands over those whose flight has ended.
    pub(super) fn apply(&mut self, sim: &SharedSimulation, mut ended: impl FnMut(Flying, Impact)) {
        let mut index = 0;
        // Moving a node can send it a notification, so the simulation is not borrowed meanwhile.
        while let Some(event) = { sim.borrow().events().get(index).cloned() } {
            index += 1;
            if let SimEvent::BlastHit(id, hit) = event {
                self.flying.get_mut(id).into_iter().for_each(|flying| flying.blast_hits.push(hit));
            }
            if let SimEvent::ProjectileEnded(id, at, impact) = event
                && let Some(mut flying) = self.flying.remove(id)
            {
                flying.visual.put(at);
                ended(flying, impact);
            }
        }
        for (id, flying) in &mut self.flying {
            let pose =
                sim.borrow_mut().projectile_mut(id).map(|it| (it.at, it.arcs().then_some(it.direction)));
            if let Some((at, direction)) = pose {
                direction.into_iter().for_each(|direction| flying.visual.point(direction));
                flying.visual.put(at);
            }
        }
    }

    pub(super) fn take_spare(&mut self, scene: Option<InstanceId>, rays: &mut Rays) -> Option<Visual> {
        self.spare.retain(|_, spares| !spares.is_empty());
        let spares = self.spare.get_mut(&scene)?;
        std::iter::from_fn(|| spares.pop()).find(|visual| {
            let is_usable = scene::is_in_tree(&visual.node) && !visual.node.is_queued_for_deletion();
            visual.colliders.iter().filter(|_| !is_usable).for_each(|body| rays.stop_seeing_through(*body));
            is_usable
        })
    }

    pub(super) fn make_bolt(&mut self) -> Gd<Node3D> {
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

impl Visual {
    pub fn point(&mut self, direction: Vec3) {
        let up = if direction.y.abs() > 0.99 { Vector3::BACK } else { Vector3::UP };
        if self.node.is_instance_valid() {
            let facing = Transform3D::IDENTITY.looking_at_ex(to_engine(direction)).up(up).done().basis;
            self.node.set_basis(facing * self.basis);
        }
    }

    pub fn put(&mut self, at: Vec3) {
        if self.node.is_instance_valid() {
            self.node.set_position(to_engine(at));
        }
    }
}
