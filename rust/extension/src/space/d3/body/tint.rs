//! Tints a body with an overlay, which works with any material. The tint is kept on the node, so that a copy of it
//! can be rid of it too.

use crate::space::d3::convert::to_engine;
use crate::support::scene;
use glam::Vec3;
use godot::classes::{Material, MeshInstance3D, ShaderMaterial};
use godot::prelude::*;

const MATERIAL: &str = "res://addons/enemy_ai/scenes/effects/tint.tres";
const TINT: &str = "_ai_tint";

pub fn set_tint(mut body: Gd<Node3D>, tint: Vec3) {
    let value = (tint != Vec3::ONE).then(|| to_engine(tint).to_variant());
    if body.has_meta(TINT).then(|| body.get_meta(TINT)) == value {
        return;
    }
    body.set_meta(TINT, &value.clone().unwrap_or_default());
    let template = value.and_then(|_| try_load::<ShaderMaterial>(MATERIAL).ok());
    let overlay_before = |next: Option<&Gd<Material>>| {
        let mut overlay = template.as_ref()?.duplicate_resource();
        overlay.set_shader_parameter("tint", &to_engine(tint).to_variant());
        overlay.set_meta(TINT, &true.to_variant());
        overlay.set_next_pass(next);
        Some(overlay.upcast::<Material>())
    };
    let plain = overlay_before(None);
    // What a spawner in it has made is not part of it.
    let is_own = |mesh: &Gd<MeshInstance3D>| {
        let mut between =
            scene::ancestry(mesh.clone()).take_while(|node| node.instance_id() != body.instance_id());
        !between.any(|node| node.is_class("EnemySpawner"))
    };
    let meshes = scene::descendants::<MeshInstance3D>(&body).into_iter().filter(is_own);
    for mut mesh in meshes.chain(body.clone().try_cast().ok()) {
        let own = mesh
            .get_material_overlay()
            .and_then(|it| if it.has_meta(TINT) { it.get_next_pass() } else { Some(it) });
        let overlay = own.map_or(plain.clone(), |own| overlay_before(Some(&own)).or(Some(own)));
        mesh.set_material_overlay(overlay.as_ref());
    }
}
