//! Draws the signs of an `AIOverhead` with one `MultiMesh`.

use crate::nodes::signs::{self, Signs};
use crate::space::d3::Instancer;
use glam::Vec3;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{Mesh, ShaderMaterial};
use godot::prelude::*;

const MESH: &str = "res://addons/enemy_ai/scenes/effects/overhead.tres";
const GLYPHS: &str = "glyphs";
/// No sign but a bar reaches further from a head, in metres.
const REACH: f32 = 6.0;

#[derive(Default)]
pub(super) struct SignBoard(Option<Instancer<20>>);

fn sign_mesh() -> Option<Gd<Mesh>> {
    let mesh = try_load::<Mesh>(MESH).ok()?;
    let mut material = mesh.surface_get_material(0)?.try_cast::<ShaderMaterial>().ok()?;
    if material.get_shader_parameter(GLYPHS).is_nil() {
        material.set_shader_parameter(GLYPHS, &signs::glyphs());
    }
    Some(mesh)
}

impl SignBoard {
    pub fn show(&mut self, mut parent: Gd<Node3D>, signs: &Signs, bar_width: f32) -> Option<()> {
        self.0.take_if(|instancer| !instancer.node.is_instance_valid());
        if self.0.is_none() && !signs.all.is_empty() {
            let node = &mut self.0.insert(Instancer::new(&sign_mesh()?)).node;
            node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            parent.add_child_ex(&*node).internal(InternalMode::BACK).done();
        }
        self.0.as_mut()?.show(&signs.all, None, signs.bounds().grown(Vec3::splat(REACH + bar_width)));
        Some(())
    }
}
