//! Takes the pictures of an impostor, in a world of its own and with the model's own materials.

use super::batch::multi_mesh;
use enemy_ai_core::animation::has_render_mode;
use enemy_ai_core::horde::Atlas;
use godot::classes::rendering_server::{
    EnvironmentAmbientSource, EnvironmentBg, EnvironmentReflectionSource, ViewportUpdateMode,
};
use godot::classes::{
    ArrayMesh, Engine, Image, Material, MultiMesh, RenderingServer, Shader, ShaderMaterial,
};
use godot::prelude::*;

/// As `horde_channel` counts them.
pub(super) const CHANNELS: usize = 4;
/// The camera is this far from the middle of the tiles, which are a metre deep.
const CAMERA_DISTANCE: f32 = 2.0;

pub(super) struct Capture {
    viewport: Rid,
    /// All else that has to be freed.
    scenery: [Rid; 4],
    materials: Vec<Gd<ShaderMaterial>>,
    /// These have to live for as long as they are drawn.
    _drawn: (Gd<ArrayMesh>, Gd<MultiMesh>),
    pictures: Vec<Gd<Image>>,
    /// The frames that had been drawn when the next picture was asked for.
    asked_at: i32,
}

impl Capture {
    pub fn start(model: &Gd<ArrayMesh>, atlas: &Atlas) -> Self {
        let (mut server, [across, down]) = (RenderingServer::singleton(), atlas.size());
        let (mut mesh, mut materials) = (model.duplicate_resource(), Vec::new());
        for surface in 0..mesh.get_surface_count() {
            let material = mesh.surface_get_material(surface).and_then(|it| capturing(it, &mut materials));
            mesh.surface_set_material(surface, material.as_ref());
        }
        let mut tiles = multi_mesh(across * down);
        tiles.set_mesh(&mesh);
        tiles.set_buffer(&atlas.instances().flatten().collect());

        let (environment, scenario, camera) =
            (server.environment_create(), server.scenario_create(), server.camera_create());
        server.environment_set_background(environment, EnvironmentBg::COLOR);
        server.environment_set_bg_color(environment, Color::TRANSPARENT_BLACK);
        server
            .environment_set_ambient_light_ex(environment, Color::BLACK)
            .ambient(EnvironmentAmbientSource::COLOR)
            .reflection_source(EnvironmentReflectionSource::DISABLED)
            .done();
        server.scenario_set_environment(scenario, environment);
        let instance = server.instance_create2(tiles.get_rid(), scenario);
        let middle = Vector3::new(across as f32 * 0.5, down as f32 * -0.5, CAMERA_DISTANCE);
        server.camera_set_orthogonal(camera, down as f32, CAMERA_DISTANCE - 1.0, CAMERA_DISTANCE + 1.0);
        server.camera_set_transform(camera, Transform3D::IDENTITY.translated(middle));
        let viewport = server.viewport_create();
        server.viewport_set_size(viewport, (across * Atlas::TILE) as i32, (down * Atlas::TILE) as i32);
        server.viewport_set_transparent_background(viewport, true);
        server.viewport_set_scenario(viewport, scenario);
        server.viewport_attach_camera(viewport, camera);
        server.viewport_set_active(viewport, true);
        let scenery = [instance, camera, scenario, environment];
        let mut capture =
            Self { viewport, scenery, materials, _drawn: (mesh, tiles), pictures: Vec::new(), asked_at: 0 };
        capture.ask();
        capture
    }

    fn ask(&mut self) {
        let channel = (self.pictures.len() as i32).to_variant();
        self.materials.iter_mut().for_each(|it| it.set_shader_parameter("horde_channel", &channel));
        RenderingServer::singleton().viewport_set_update_mode(self.viewport, ViewportUpdateMode::ONCE);
        self.asked_at = Engine::singleton().get_frames_drawn();
    }

    /// Call once a frame. It takes one picture in each, and returns them all at the end.
    pub fn advance(&mut self) -> Option<[Gd<Image>; CHANNELS]> {
        let server = RenderingServer::singleton();
        (Engine::singleton().get_frames_drawn() != self.asked_at).then_some(())?;
        let mut picture = server.texture_2d_get(server.viewport_get_texture(self.viewport))?;
        picture.generate_mipmaps();
        self.pictures.push(picture);
        self.pictures.clone().try_into().map_err(|_| self.ask()).ok()
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        [self.viewport]
            .into_iter()
            .chain(self.scenery)
            .for_each(|rid| RenderingServer::singleton().free_rid(rid));
    }
}

/// A copy of a horde's material and of its next passes, which are all added to the list.
fn capturing(source: Gd<Material>, all: &mut Vec<Gd<ShaderMaterial>>) -> Option<Gd<ShaderMaterial>> {
    let source = source.try_cast::<ShaderMaterial>().ok()?;
    let (code, mut copy, mut shader) =
        (source.get_shader()?.get_code().to_string(), source.duplicate_resource(), Shader::new_gd());
    let unlit = f32::from(has_render_mode(&code, "unshaded"));
    shader.set_code(&format!("#define HORDE_CAPTURE\n#define HORDE_UNLIT {unlit:?}\n{code}"));
    copy.set_shader(&shader);
    copy.set_next_pass(source.get_next_pass().and_then(|next| capturing(next, all)).as_ref());
    all.push(copy.clone());
    Some(copy)
}
