//! Writes the shader of a `StandardMaterial3D`, since the engine does not give its own away.

use godot::classes::BaseMaterial3D;
use godot::classes::base_material_3d::{Feature, Flags, Transparency};
use godot::prelude::*;

const BODY: &str = include_str!("shaders/standard.gdshaderinc");
/// A property, and the render mode for each of its values.
const RENDER_MODES: [(&str, &[&str]); 11] = [
    ("blend_mode", &["blend_mix", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"]),
    ("cull_mode", &["cull_back", "cull_front", "cull_disabled"]),
    ("depth_draw_mode", &["depth_draw_opaque", "depth_draw_always", "depth_draw_never"]),
    ("diffuse_mode", &["diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"]),
    ("specular_mode", &["specular_schlick_ggx", "specular_toon", "specular_disabled"]),
    ("shading_mode", &["unshaded", "", "vertex_lighting"]),
    ("transparency", &["", "", "", "", "depth_prepass_alpha"]),
    ("no_depth_test", &["", "depth_test_disabled"]),
    ("disable_receive_shadows", &["", "shadows_disabled"]),
    ("disable_ambient_light", &["", "ambient_light_disabled"]),
    ("disable_fog", &["", "fog_disabled"]),
];
const FILTERS: &[&str] = &[
    "filter_nearest",
    "filter_linear",
    "filter_nearest_mipmap",
    "filter_linear_mipmap",
    "filter_nearest_mipmap_anisotropic",
    "filter_linear_mipmap_anisotropic",
];
/// The properties that the shader does not follow, if they are on.
const UNSUPPORTED: [&str; 7] = [
    "uv1_triplanar",
    "heightmap_enabled",
    "detail_enabled",
    "refraction_enabled",
    "billboard_mode",
    "distance_fade_mode",
    "stencil_mode",
];

fn choice(material: &BaseMaterial3D, property: &str, choices: &[&'static str]) -> &'static str {
    let value = material.get(property);
    let index = value.try_to::<u32>().unwrap_or(value.booleanize().into());
    choices.get(index as usize).copied().unwrap_or_default()
}

pub(super) fn code(material: &BaseMaterial3D) -> String {
    let modes = RENDER_MODES.map(|(property, modes)| choice(material, property, modes));
    let modes = modes.into_iter().filter(|mode| !mode.is_empty()).collect::<Vec<_>>().join(", ");
    let filter = choice(material, "texture_filter", FILTERS);
    let repeat =
        if material.get_flag(Flags::USE_TEXTURE_REPEAT) { "repeat_enable" } else { "repeat_disable" };
    let switches = [
        ("NORMAL_MAPPED", material.get_feature(Feature::NORMAL_MAPPING)),
        ("EMITS", material.get_feature(Feature::EMISSION)),
        ("OCCLUDED", material.get_feature(Feature::AMBIENT_OCCLUSION)),
        ("RIMMED", material.get_feature(Feature::RIM)),
        ("COATED", material.get_feature(Feature::CLEARCOAT)),
        ("BACKLIT", material.get_feature(Feature::BACKLIGHT)),
        ("SCATTERS", material.get_feature(Feature::SUBSURFACE_SCATTERING)),
        ("GROWS", material.is_grow_enabled()),
        ("TRANSPARENT", material.get_transparency() != Transparency::DISABLED),
        ("CUT_OUT", material.get_transparency() == Transparency::ALPHA_SCISSOR),
        ("HASHED", material.get_transparency() == Transparency::ALPHA_HASH),
    ];
    let defined: String =
        switches.iter().filter(|switch| switch.1).map(|switch| format!("#define {}\n", switch.0)).collect();
    format!(
        "shader_type spatial;\nrender_mode {modes};\n#define SAMPLING {filter}, {repeat}\n{defined}{BODY}"
    )
}

/// What a uniform of that code is set to.
pub(super) fn parameter(material: &BaseMaterial3D, name: &str) -> Variant {
    const PACKED: [&str; 3] = ["ao", "roughness", "metallic"];
    let (map, part) = name.split_once('_').unwrap_or((name, ""));
    let channel =
        PACKED.iter().position(|packed| *packed == map).filter(|_| material.is_class("ORMMaterial3D"));
    match (channel, part) {
        (Some(_), "") => 1.0.to_variant(),
        (Some(_), "texture") => material.get("orm_texture"),
        (Some(channel), "texture_channel") => (channel as i32).to_variant(),
        _ => material.get(name),
    }
}

pub(super) fn unsupported(material: &BaseMaterial3D) -> impl Iterator<Item = &'static str> {
    UNSUPPORTED.into_iter().filter(|property| material.get(*property).booleanize())
}
