//! The pooled markers that warn of an enemy.

use super::EnemySpawner;
use crate::convert::to_engine;
use crate::scene;
use glam::Vec3;
use godot::classes::base_material_3d::ShadingMode;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{MeshInstance3D, StandardMaterial3D, TorusMesh};
use godot::prelude::*;

/// Tells a marker whose scene is a `Marker3D` from a spawn point.
pub(super) const IS_TELEGRAPH: &str = "_is_telegraph";

#[derive(Default)]
pub(super) struct Telegraphs {
    /// The scene that the pooled ones came from.
    scene: Option<InstanceId>,
    pooled: Vec<Gd<Node3D>>,
    retired: Vec<Marker>,
    ring: Option<Gd<TorusMesh>>,
}

pub(super) struct Marker {
    node: Gd<Node3D>,
    scene: Option<InstanceId>,
}

impl Telegraphs {
    pub fn retire(&mut self, marker: Option<Marker>) {
        self.retired.extend(marker);
    }

    pub fn free_pooled(&mut self) {
        self.pooled.drain(..).for_each(scene::free_orphan);
    }

    fn make_ring(&mut self) -> Gd<Node3D> {
        let mesh = self.ring.get_or_insert_with(|| {
            let (mut mesh, mut material) = (TorusMesh::new_gd(), StandardMaterial3D::new_gd());
            material.set_shading_mode(ShadingMode::UNSHADED);
            material.set_albedo(Color::from_rgb(1.0, 0.2, 0.15));
            mesh.set_inner_radius(0.6);
            mesh.set_outer_radius(0.8);
            mesh.set_rings(24);
            mesh.set_ring_segments(6);
            mesh.set_material(&material);
            mesh
        });
        let mut ring = MeshInstance3D::new_alloc();
        ring.set_name("Telegraph");
        ring.set_mesh(&*mesh);
        ring.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        ring.upcast()
    }
}

impl EnemySpawner {
    pub(super) fn show_marker(this: &mut Gd<Self>, feet: Vec3) -> Option<Marker> {
        let scene = this.bind().telegraph_scene.clone();
        let scene_id = scene.as_ref().map(Gd::instance_id);
        let reused = {
            let telegraphs = &mut this.bind_mut().telegraphs;
            telegraphs.pooled.retain(Gd::is_instance_valid);
            if std::mem::replace(&mut telegraphs.scene, scene_id) != scene_id {
                telegraphs.pooled.drain(..).for_each(|mut stale| stale.queue_free());
            }
            telegraphs.pooled.pop()
        };
        let made = reused.clone().or_else(|| scene::instantiate(scene.as_ref()?));
        if !this.is_instance_valid() {
            made.into_iter().for_each(scene::free_orphan);
            return None;
        }
        let mut node = made.unwrap_or_else(|| this.bind_mut().make_ring());
        node.set_meta(IS_TELEGRAPH, &true.to_variant());
        node.set_as_top_level(true);
        node.set_position(to_engine(feet));
        this.add_child(&node);
        if scene::is_in_tree(&node) {
            node.reset_physics_interpolation();
            reused.iter().for_each(scene::call_reuse_hooks);
        }
        Some(Marker { node, scene: scene_id })
    }

    fn make_ring(&mut self) -> Gd<Node3D> {
        if self.telegraph_scene.is_some() {
            self.complain(
                "a ring is shown, because the root of telegraph_scene is not a Node3D. Change its type.",
            );
        }
        self.telegraphs.make_ring()
    }

    pub(super) fn collect_markers(this: &mut Gd<Self>) {
        while this.is_instance_valid() {
            let Some(Marker { mut node, scene }) = this.bind_mut().telegraphs.retired.pop() else { break };
            if node.is_instance_valid()
                && let Some(mut parent) = node.get_parent()
            {
                parent.remove_child(&node);
            }
            if this.is_instance_valid() && this.bind().telegraphs.scene == scene {
                this.bind_mut().telegraphs.pooled.push(node);
            } else if node.is_instance_valid() {
                node.queue_free();
            }
        }
    }
}
