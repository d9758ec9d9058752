//! The pooled markers that warn of an enemy.

use super::host::Host;
use crate::support::convert::to_engine;
use crate::support::scene;
use glam::Vec3;
use godot::classes::base_material_3d::ShadingMode;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{MeshInstance3D, StandardMaterial3D, TorusMesh};
use godot::prelude::*;
use std::cell::{Cell, OnceCell, RefCell};

const IS_TELEGRAPH: &str = "_is_telegraph";
const RING_COLOR: Color = Color::from_rgb(1.0, 0.2, 0.15);
/// Metres.
const RING_INNER_RADIUS: f32 = 0.6;
const RING_OUTER_RADIUS: f32 = 0.8;
/// The faces along the ring, and round its tube.
const RING_SLICES: i32 = 24;
const RING_SIDES: i32 = 6;

/// Tells a telegraph whose scene is a `Marker3D` from a spawn point.
pub(super) fn is_telegraph(node: &Node) -> bool {
    node.has_meta(IS_TELEGRAPH)
}

pub struct Telegraph {
    node: Gd<Node3D>,
    scene: Option<InstanceId>,
}

#[derive(Default)]
pub(super) struct Telegraphs {
    /// The scene that the pooled ones came from.
    scene: Cell<Option<InstanceId>>,
    pooled: RefCell<Vec<Gd<Node3D>>>,
    ring: OnceCell<Gd<TorusMesh>>,
}

impl Telegraphs {
    /// This runs scripts.
    pub fn show(&self, host: &dyn Host, feet: Vec3) -> Option<Telegraph> {
        let scene = host.settings()?.telegraph_scene;
        let scene_id = scene.as_ref().map(Gd::instance_id);
        let reused = self.take_pooled(scene_id);
        let made = reused.clone().or_else(|| scene::instantiate(scene.as_ref()?));
        let Some(mut spawner) = host.node() else {
            made.into_iter().for_each(scene::free_orphan);
            return None;
        };
        if made.is_none() && scene.is_some() {
            host.warn(
                "a ring is shown, because the root of telegraph_scene is not a Node3D. Change its type.",
            );
        }
        let mut node = made.unwrap_or_else(|| self.make_ring());
        node.set_meta(IS_TELEGRAPH, &true.to_variant());
        node.set_as_top_level(true);
        node.set_position(to_engine(feet));
        spawner.add_child(&node);
        if scene::is_in_tree(&node) {
            node.reset_physics_interpolation();
            reused.iter().for_each(scene::call_reuse_hooks);
        }
        Some(Telegraph { node, scene: scene_id })
    }

    /// This runs scripts.
    pub fn hide(&self, host: &dyn Host, Telegraph { mut node, scene }: Telegraph) {
        if node.is_instance_valid()
            && let Some(mut parent) = node.get_parent()
        {
            parent.remove_child(&node);
        }
        if host.exists() && self.scene.get() == scene {
            self.pooled.borrow_mut().push(node);
        } else if node.is_instance_valid() {
            node.queue_free();
        }
    }

    pub fn free_pooled(&self) {
        self.pooled.take().into_iter().for_each(scene::free_orphan);
    }

    fn take_pooled(&self, scene: Option<InstanceId>) -> Option<Gd<Node3D>> {
        let mut pooled = self.pooled.borrow_mut();
        pooled.retain(Gd::is_instance_valid);
        if self.scene.replace(scene) != scene {
            pooled.drain(..).for_each(|mut stale| stale.queue_free());
        }
        pooled.pop()
    }

    fn make_ring(&self) -> Gd<Node3D> {
        let mut ring = MeshInstance3D::new_alloc();
        ring.set_name("Telegraph");
        ring.set_mesh(self.ring.get_or_init(ring_mesh));
        ring.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        ring.upcast()
    }
}

fn ring_mesh() -> Gd<TorusMesh> {
    let (mut mesh, mut material) = (TorusMesh::new_gd(), StandardMaterial3D::new_gd());
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_albedo(RING_COLOR);
    mesh.set_inner_radius(RING_INNER_RADIUS);
    mesh.set_outer_radius(RING_OUTER_RADIUS);
    mesh.set_rings(RING_SLICES);
    mesh.set_ring_segments(RING_SIDES);
    mesh.set_material(&material);
    mesh
}
