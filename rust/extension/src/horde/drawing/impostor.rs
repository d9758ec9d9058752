//! A card that faces the camera and shows a picture of the model, for members who are far away.

use super::baking::Baked;
use super::capture::{CHANNELS, Capture};
use super::materials::table_texture;
use crate::support::convert::texture;
use enemy_ai_core::animation::has_render_mode;
use enemy_ai_core::horde::Atlas;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Image, RenderingServer, Shader, ShaderMaterial};
use godot::obj::IndexEnum;
use godot::prelude::*;

/// The pictures take memory, so they are only taken once the farthest level has so many triangles to draw.
const WORTHWHILE_TRIANGLES: usize = 100_000;
const UNIFORMS: [&str; CHANNELS] = ["horde_albedo", "horde_surface", "horde_emission", "horde_finish"];
/// The ways of lighting that it takes over from the model.
const LIGHTING_MODES: &str = "diffuse_burley diffuse_lambert diffuse_lambert_wrap diffuse_toon specular_toon \
    specular_disabled shadows_disabled ambient_light_disabled fog_disabled";

#[derive(Default)]
pub(super) enum Impostor {
    #[default]
    Unneeded,
    Capturing(Capture),
    Ready(Gd<ArrayMesh>),
    /// Nothing is rendered, or the model is see-through.
    Impossible,
}

impl Impostor {
    pub fn mesh(&self) -> Option<&Gd<ArrayMesh>> {
        if let Self::Ready(mesh) = self { Some(mesh) } else { None }
    }

    /// Call once a frame. `far_count` tells how many members it could stand in for.
    pub fn advance(&mut self, baked: &Baked, far_count: impl FnOnce() -> usize) -> Option<()> {
        let simplest = baked.levels.iter().flatten().last()?;
        *self = match self {
            Self::Capturing(capture) => {
                card(capture.advance()?, &simplest.mesh, baked).map_or(Self::Impossible, Self::Ready)
            }
            Self::Unneeded if far_count() * simplest.triangles >= WORTHWHILE_TRIANGLES => {
                let renders = !RenderingServer::singleton().get_video_adapter_name().is_empty();
                if renders {
                    Self::Capturing(Capture::start(&simplest.mesh, &baked.atlas))
                } else {
                    Self::Impossible
                }
            }
            _ => return None,
        };
        Some(())
    }
}

fn card(pictures: [Gd<Image>; CHANNELS], model: &ArrayMesh, baked: &Baked) -> Option<Gd<ArrayMesh>> {
    let (atlas, mut material) = (&baked.atlas, ShaderMaterial::new_gd());
    let ([across, down], pixels) = (atlas.size(), |picture: &Gd<Image>| picture.get_data());
    let full_size = across * down * Atlas::TILE.pow(2) * 4;
    if Atlas::is_translucent(pixels(&pictures[0]).as_slice().get(..full_size)?) {
        return None;
    }
    material.set_shader(&shader(model, baked.fades)?);
    for (channel, (picture, uniform)) in pictures.into_iter().zip(UNIFORMS).enumerate() {
        // Most models neither glow nor shine, and the shader's default is black.
        if channel < 2 || !Atlas::is_black(pixels(&picture).as_slice()) {
            material.set_shader_parameter(uniform, &texture(Some(picture)));
        }
    }
    material.set_shader_parameter(
        "horde_frames",
        &table_texture(&atlas.table().flatten().collect(), atlas.table().len()),
    );
    material.set_shader_parameter("horde_tiles", &Vector2::new(across as f32, down as f32).to_variant());

    let uvs = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| Vector2::new(x, y));
    let corners = uvs.map(|uv| Vector3::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0));
    let (mut arrays, mut mesh) = (VarArray::new(), ArrayMesh::new_gd());
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    arrays.set(ArrayType::VERTEX.to_index(), &PackedVector3Array::from(corners).to_variant());
    arrays.set(ArrayType::NORMAL.to_index(), &PackedVector3Array::from([Vector3::BACK; 4]).to_variant());
    arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from([Color::WHITE; 4]).to_variant());
    arrays.set(ArrayType::TEX_UV.to_index(), &PackedVector2Array::from(uvs).to_variant());
    arrays.set(ArrayType::INDEX.to_index(), &PackedInt32Array::from([0, 1, 2, 0, 2, 3]).to_variant());
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh.surface_set_material(0, &material);
    Some(mesh)
}

fn shader(model: &ArrayMesh, fades: bool) -> Option<Gd<Shader>> {
    let largest =
        (0..model.get_surface_count()).max_by_key(|surface| model.surface_get_array_index_len(*surface))?;
    let own = model
        .surface_get_material(largest)?
        .try_cast::<ShaderMaterial>()
        .ok()?
        .get_shader()?
        .get_code()
        .to_string();
    let modes = LIGHTING_MODES.split_whitespace().filter(|mode| has_render_mode(&own, mode));
    let modes = modes.chain(["skip_vertex_transform", "cull_disabled"]).collect::<Vec<_>>().join(", ");
    let mut shader = Shader::new_gd();
    shader.set_code(&format!(
        "shader_type spatial;\nrender_mode {modes};\n{}#define YAWS {}.0\n#define PITCHES {}.0\n#define PITCH_STEP {}\n{}{}",
        if fades { "#define HORDE_FADES\n" } else { "" },
        Atlas::YAWS,
        Atlas::PITCHES,
        Atlas::PITCH_STEP,
        include_str!("shaders/paint.gdshaderinc"),
        include_str!("shaders/impostor.gdshaderinc"),
    ));
    Some(shader)
}
