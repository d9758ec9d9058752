//! What is shown where a game has chosen no scene of its own.

use godot::classes::base_material_3d::ShadingMode;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{BoxMesh, Mesh, MeshInstance3D, StandardMaterial3D, TorusMesh};
use godot::prelude::*;
use std::cell::OnceCell;

pub(super) const BLAST: &str = "res://addons/enemy_ai/scenes/effects/blast.tscn";
const RING_COLOR: Color = Color::from_rgb(1.0, 0.2, 0.15);
/// Metres.
const RING_INNER_RADIUS: f32 = 0.6;
const RING_OUTER_RADIUS: f32 = 0.8;
/// The faces along the ring, and round its tube.
const RING_SLICES: i32 = 24;
const RING_SIDES: i32 = 6;

pub(super) fn bolt(look: &OnceCell<Gd<Resource>>) -> Gd<MeshInstance3D> {
    showing(look.get_or_init(|| bolt_mesh().upcast()), "Projectile")
}

pub(super) fn ring(look: &OnceCell<Gd<Resource>>) -> Gd<MeshInstance3D> {
    let mut ring = showing(look.get_or_init(|| ring_mesh().upcast()), "Telegraph");
    ring.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    ring
}

fn showing(mesh: &Gd<Resource>, name: &str) -> Gd<MeshInstance3D> {
    let mut node = MeshInstance3D::new_alloc();
    node.set_name(name);
    node.set_mesh(&mesh.clone().cast::<Mesh>());
    node
}

fn bolt_mesh() -> Gd<BoxMesh> {
    let (mut mesh, mut material) = (BoxMesh::new_gd(), StandardMaterial3D::new_gd());
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_albedo(Color::from_rgb(1.0, 0.75, 0.3));
    mesh.set_size(Vector3::new(0.07, 0.07, 0.6));
    mesh.set_material(&material);
    mesh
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
