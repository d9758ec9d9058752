//! Gives a model's material a shader that poses each instance from a texture, tints it and flashes it.

use super::standard_shader;
use crate::animation::Surface;
use crate::support::convert::texture;
use enemy_ai_core::animation::{ShaderHooks, add_shader_hooks, has_render_mode, inline_includes};
use godot::classes::image::Format;
use godot::classes::{
    BaseMaterial3D, Image, Material, Shader, ShaderInclude, ShaderMaterial, StandardMaterial3D,
};
use godot::prelude::*;

const HOOKS: ShaderHooks = ShaderHooks {
    declarations: concat!(
        include_str!("shaders/paint.gdshaderinc"),
        include_str!("shaders/pose.gdshaderinc")
    ),
    before_vertex: "HORDE_POSE",
    after_fragment: "HORDE_PAINT",
};

/// Makes the materials of one bake.
pub(super) struct Materials {
    poses: Variant,
    fades: bool,
    /// Those that have been made, with their code.
    shaders: Vec<(String, Gd<Shader>)>,
}

/// A surface's material, and all that is drawn over it.
pub(super) fn passes(surface: &Surface) -> impl Iterator<Item = Gd<Material>> {
    let first = surface.material.clone().unwrap_or_else(|| StandardMaterial3D::new_gd().upcast());
    let chain = |first| std::iter::successors(first, |pass: &Gd<Material>| pass.get_next_pass());
    chain(Some(first)).chain(chain(surface.node.get_material_overlay()))
}

/// With four of the numbers in each texel.
pub(super) fn table_texture(numbers: &PackedFloat32Array, rows: usize) -> Variant {
    let (width, height) = ((numbers.len() / rows / 4) as i32, rows as i32);
    texture(Image::create_from_data(width, height, false, Format::RGBAF, &numbers.to_byte_array()))
}

impl Materials {
    pub fn new(poses: Variant, fades: bool) -> Self {
        Self { poses, fades, shaders: Vec::new() }
    }

    pub fn for_surface(&mut self, surface: &Surface) -> Option<Gd<Material>> {
        let made: Vec<_> = passes(surface).map(|pass| self.for_pass(pass, surface)).collect();
        made.into_iter().rev().reduce(|next, mut pass| {
            pass.set_next_pass(&next);
            pass
        })
    }

    fn for_pass(&mut self, source: Gd<Material>, surface: &Surface) -> Gd<Material> {
        let custom = source.clone().try_cast::<ShaderMaterial>().ok();
        let mut material = match custom.and_then(|custom| Some((custom.get_shader()?, custom))) {
            Some((shader, custom)) => {
                let code =
                    inline_includes(&shader.get_path().to_string(), &shader.get_code().to_string(), &include);
                // All members are one instance.
                self.make(&code.replace("instance uniform", "uniform"), |name| {
                    let values = [
                        custom.get_shader_parameter(name),
                        surface.node.get_instance_shader_parameter(name),
                        // A VisualShader keeps its textures there.
                        shader.to_variant().call("get_default_texture_parameter", vslice![name]),
                    ];
                    values
                        .into_iter()
                        .find(|value| value.try_to::<Option<Gd<Object>>>().ok() != Some(None))
                        .unwrap_or_default()
                })
            }
            None => {
                let standard = source.clone().try_cast::<BaseMaterial3D>();
                let standard = standard.unwrap_or_else(|_| StandardMaterial3D::new_gd().upcast());
                self.make(&standard_shader::code(&standard), |name| {
                    standard_shader::parameter(&standard, name)
                })
            }
        };
        material.set_render_priority(source.get_render_priority());
        material
    }

    fn make(&mut self, code: &str, value_of: impl Fn(&str) -> Variant) -> Gd<Material> {
        let (mut material, shader) = (ShaderMaterial::new_gd(), self.shader(code));
        material.set_shader(&shader);
        for uniform in shader.get_shader_uniform_list().iter_shared() {
            let name = uniform.call("get", vslice!["name"]).to_string();
            material.set_shader_parameter(&name, &value_of(&name));
        }
        material.set_shader_parameter("horde_poses", &self.poses);
        material.upcast()
    }

    fn shader(&mut self, code: &str) -> Gd<Shader> {
        // A shader that can discard is slower, even where it does not.
        let switches =
            [("HORDE_FADES", self.fades), ("HORDE_IN_WORLD", has_render_mode(code, "world_vertex_coords"))];
        let defined =
            switches.iter().filter(|switch| switch.1).map(|switch| format!("#define {}\n", switch.0));
        let code: String = defined.chain([add_shader_hooks(code, &HOOKS)]).collect();
        let known = self.shaders.iter().find(|known| known.0 == code).map(|known| known.1.clone());
        known.unwrap_or_else(|| {
            let mut shader = Shader::new_gd();
            shader.set_code(&code);
            self.shaders.push((code, shader.clone()));
            shader
        })
    }
}

fn include(from: &str, written: &str) -> Option<(String, String)> {
    let written = GString::from(written);
    let path = if written.is_relative_path() {
        GString::from(from).get_base_dir().path_join(&written)
    } else {
        written
    };
    let file = try_load::<ShaderInclude>(&path.simplify_path()).ok()?;
    Some((file.get_path().to_string(), file.get_code().to_string()))
}
