//! Draws a horde through one `MultiMesh` for each chunk of neighbours, which the engine culls as a whole.

use super::baking::{Baked, Recipe, bake};
use crate::horde::view::HordeView;
use crate::space::d3;
use crate::support::convert::to_engine;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::horde::{Chunk, Frame, Horde, Seating, draw};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::viewport::Scaling3DMode;
use godot::classes::{Engine, MultiMesh, MultiMeshInstance3D, RenderingServer, Viewport};
use godot::prelude::*;

struct Batch {
    node: Gd<MultiMeshInstance3D>,
    mesh: Gd<MultiMesh>,
    floats: PackedFloat32Array,
    count: usize,
    bounds: Bounds,
}

#[derive(Default)]
pub struct Renderer {
    /// A dedicated server has nothing to draw.
    baked: Option<(Recipe, Option<Baked>)>,
    batches: Vec<Batch>,
    casts_shadows: bool,
    /// While some viewport makes use of how things move.
    seating: Option<Seating>,
}

impl Renderer {
    /// Bakes the model if that has changed, and makes the nodes that it needs. This runs scripts.
    pub fn prepare(&mut self, view: &HordeView) -> Option<()> {
        if self.baked.as_ref().is_none_or(|(recipe, _)| !recipe.is_current(view)) {
            let recipe = Recipe::of(view);
            let baked = bake(&recipe, view.node_id);
            match &baked {
                Some(baked) => self.batches.iter_mut().for_each(|batch| batch.show(baked)),
                None => self
                    .batches
                    .drain(..)
                    .filter(|it| it.node.is_instance_valid())
                    .for_each(|mut it| it.node.queue_free()),
            }
            view.horde.with(|horde| horde.forget_poses());
            self.baked = Some((recipe, baked));
        }
        self.batches.retain(|batch| batch.node.is_instance_valid());
        let (wanted, known) =
            (view.horde.with(|horde| horde.len().div_ceil(Chunk::SIZE)), self.batches.len());
        for _ in known..wanted {
            let batch = Batch::new(self.baked.as_ref()?.1.as_ref()?);
            match view.node() {
                Some(mut node) => node.add_child_ex(&batch.node).internal(InternalMode::BACK).done(),
                None => {
                    batch.node.free();
                    return None;
                }
            }
            self.batches.push(batch);
        }
        let casts_shadows = view.settings.borrow().casts_shadows;
        if std::mem::replace(&mut self.casts_shadows, casts_shadows) != casts_shadows || wanted > known {
            let setting = if casts_shadows { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
            let nodes =
                self.batches.iter_mut().map(|batch| &mut batch.node).filter(|node| node.is_instance_valid());
            nodes.for_each(|node| node.set_cast_shadows_setting(setting));
        }
        Some(())
    }

    pub fn draw(&mut self, view: &HordeView, delta: f32) -> Option<()> {
        let (baked, workers) = (self.baked.as_ref()?.1.as_ref()?, view.horde.workers()?);
        let node = view.node_in_tree().filter(|node| d3::typed(node).is_visible_in_tree())?;
        let to_next_tick = 1.0 - Engine::singleton().get_physics_interpolation_fraction();
        let lag =
            if delta > 0.0 { (to_next_tick * node.get_physics_process_delta_time()) as f32 } else { 0.0 };
        let needs_seats = d3::viewports_on(&d3::typed(&node)).any(|viewport| uses_motion_vectors(&viewport));
        self.seating = needs_seats.then(|| self.seating.take().unwrap_or_default());
        let used = view.horde.with(|horde| {
            let used = horde.len().div_ceil(Chunk::SIZE).min(self.batches.len());
            let mut chunks = self.batches[..used].iter_mut().map(|batch| Chunk {
                floats: batch.floats.as_mut_slice(),
                count: &mut batch.count,
                bounds: &mut batch.bounds,
            });
            // The engine's arrays must stay on this thread, so only their slices are handed out.
            let chunks: [_; Horde::MOST_ENEMIES.div_ceil(Chunk::SIZE)] =
                std::array::from_fn(|_| chunks.next());
            let (frame, chunks) = (Frame { delta, lag }, chunks.into_iter().flatten());
            match &mut self.seating {
                Some(seating) => seating.draw(horde, &baked.clips, frame, chunks, &workers),
                None => draw(horde, &baked.clips, frame, chunks, &workers),
            }
            used
        });
        for (index, batch) in self.batches.iter_mut().enumerate() {
            batch.upload(if index < used { batch.count } else { 0 }, baked.reach);
        }
        Some(())
    }
}

fn uses_motion_vectors(viewport: &Viewport) -> bool {
    viewport.is_using_taa()
        || [Scaling3DMode::FSR2, Scaling3DMode::METALFX_TEMPORAL].contains(&viewport.get_scaling_3d_mode())
}

impl Batch {
    fn new(baked: &Baked) -> Self {
        let (mut node, mut mesh, mut floats) =
            (MultiMeshInstance3D::new_alloc(), MultiMesh::new_gd(), PackedFloat32Array::new());
        mesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        mesh.set_use_colors(true);
        mesh.set_use_custom_data(true);
        mesh.set_instance_count(Chunk::SIZE as i32);
        mesh.set_visible_instance_count(0);
        floats.resize(Chunk::SIZE * Chunk::FLOATS_EACH);
        node.set_multimesh(&mesh);
        node.set_as_top_level(true);
        node.set_gi_mode(GiMode::DYNAMIC);
        // An enemy's place in the buffer changes, so the engine must not blend two buffers.
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let mut batch = Self { node, mesh, floats, count: 0, bounds: Bounds::EMPTY };
        batch.show(baked);
        batch
    }

    /// Only the renderer is told of the mesh, or a navmesh would be baked round every member.
    fn show(&mut self, baked: &Baked) {
        RenderingServer::singleton().multimesh_set_mesh(self.mesh.get_rid(), baked.mesh.get_rid());
        // The mesh has to live for as long as it is drawn.
        self.mesh.set_meta("mesh", &baked.mesh.to_variant());
    }

    fn upload(&mut self, count: usize, reach: f32) {
        if count > 0 {
            // With a box of our own, the engine does not look at each instance to find one.
            let Bounds { min, max } = self.bounds;
            self.mesh.set_custom_aabb(Aabb::new(to_engine(min), to_engine(max - min)).grow(reach));
            self.mesh.set_buffer(&self.floats);
        }
        self.mesh.set_visible_instance_count(count as i32);
    }
}
