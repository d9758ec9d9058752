//! Gives a model's material a shader that poses each instance from a texture, tints it and flashes it.

use enemy_ai_core::animation::{ShaderHooks, add_shader_hooks};
use godot::classes::base_material_3d::{CullMode, Feature, ShadingMode, TextureFilter, Transparency};
use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;

const HOOKS: ShaderHooks = ShaderHooks {
    declarations: include_str!("shaders/pose.gdshaderinc"),
    before_vertex: "HORDE_POSE",
    after_fragment: "HORDE_PAINT",
};
const STANDARD: &str = include_str!("shaders/standard.gdshaderinc");
/// The standard shader's uniforms have the names of the material's properties.
const COPIED: &str = "albedo_color albedo_texture metallic metallic_specular metallic_texture roughness roughness_texture \
    normal_texture normal_scale emission emission_texture emission_energy_multiplier emission_operator uv1_scale uv1_offset \
    alpha_scissor_threshold metallic_texture_channel roughness_texture_channel";

/// Those that have been made, with their code.
#[derive(Default)]
pub(super) struct Shaders(Vec<(String, Gd<Shader>)>);

impl Shaders {
    fn get(&mut self, code: &str, fades: bool) -> Gd<Shader> {
        // A shader that can discard is slower, even where it does not.
        let code =
            format!("{}{}", if fades { "#define HORDE_FADES\n" } else { "" }, add_shader_hooks(code, &HOOKS));
        let known = self.0.iter().find(|known| known.0 == code).map(|known| known.1.clone());
        known.unwrap_or_else(|| {
            let mut shader = Shader::new_gd();
            shader.set_code(&code);
            self.0.push((code, shader.clone()));
            shader
        })
    }
}

pub(super) fn pose_material(
    source: &Option<Gd<Material>>,
    poses: &Variant,
    fades: bool,
    shaders: &mut Shaders,
) -> Gd<Material> {
    let custom = source.clone().and_then(|source| source.try_cast::<ShaderMaterial>().ok());
    let mut material = ShaderMaterial::new_gd();
    if let Some((custom, shader)) = custom.and_then(|custom| Some((custom.clone(), custom.get_shader()?))) {
        material.set_shader(&shaders.get(&shader.get_code().to_string(), fades));
        for uniform in shader.clone().get_shader_uniform_list().iter_shared() {
            let name = StringName::from(&uniform.call("get", vslice!["name"]).stringify());
            material.set_shader_parameter(&name, &custom.get_shader_parameter(&name));
        }
    } else {
        let standard = source.clone().and_then(|source| source.try_cast::<BaseMaterial3D>().ok());
        let standard = standard.unwrap_or_else(|| StandardMaterial3D::new_gd().upcast());
        material.set_shader(&shaders.get(&standard_code(&standard), fades));
        COPIED.split_whitespace().for_each(|name| material.set_shader_parameter(name, &standard.get(name)));
        if standard.is_class("ORMMaterial3D") {
            let orm = standard.get("orm_texture");
            for (name, channel) in [("roughness", 1), ("metallic", 2)].into_iter().filter(|_| !orm.is_nil()) {
                material.set_shader_parameter(name, &1.0.to_variant());
                material.set_shader_parameter(&format!("{name}_texture"), &orm);
                material.set_shader_parameter(&format!("{name}_texture_channel"), &channel.to_variant());
            }
        }
    }
    material.set_shader_parameter("horde_poses", poses);
    material.upcast()
}

fn standard_code(material: &BaseMaterial3D) -> String {
    let culling = match material.get_cull_mode() {
        CullMode::DISABLED => "cull_disabled",
        CullMode::FRONT => "cull_front",
        _ => "cull_back",
    };
    let shading =
        if material.get_shading_mode() == ShadingMode::UNSHADED { "unshaded" } else { "diffuse_burley" };
    let filter = match material.get_texture_filter() {
        TextureFilter::NEAREST => "filter_nearest",
        TextureFilter::NEAREST_WITH_MIPMAPS | TextureFilter::NEAREST_WITH_MIPMAPS_ANISOTROPIC => {
            "filter_nearest_mipmap"
        }
        _ => "filter_linear_mipmap",
    };
    let switches = [
        ("NORMAL_MAPPED", material.get_feature(Feature::NORMAL_MAPPING)),
        ("EMITS", material.get_feature(Feature::EMISSION)),
        ("TRANSPARENT", material.get_transparency() != Transparency::DISABLED),
        (
            "CUT_OUT",
            [Transparency::ALPHA_SCISSOR, Transparency::ALPHA_HASH].contains(&material.get_transparency()),
        ),
    ];
    let defined: String =
        switches.iter().filter(|switch| switch.1).map(|switch| format!("#define {}\n", switch.0)).collect();
    format!(
        "shader_type spatial;\nrender_mode {culling}, {shading};\n#define FILTER {filter}\n{defined}{STANDARD}"
    )
}
