//! Draws a horde for the cameras that look at its world.

use super::baking::{Baked, Recipe, bake};
use super::batch::BatchNode;
use super::impostor::Impostor;
use crate::horde::view::{HordeView, Renderer};
use crate::space::d3;
use crate::support::convert::to_core;
use enemy_ai_core::horde::{Batch, Buffers, CHUNK_SIZE, Canvas, Detail, Eye, Frame, Horde, IMPOSTOR, LEVELS};
use godot::classes::Viewport;
use godot::classes::node::InternalMode;
use godot::classes::viewport::Scaling3DMode;

#[derive(Default)]
pub struct Renderer3D {
    /// A dedicated server has nothing to draw.
    baked: Option<(Recipe, Option<Baked>)>,
    impostor: Impostor,
    canvas: Canvas,
    /// For each sheet of the canvas.
    batches: Vec<[Option<BatchNode>; LEVELS]>,
    eyes: Vec<Eye>,
    casts_shadows: bool,
}

impl Renderer for Renderer3D {
    fn prepare(&mut self, view: &HordeView) {
        if self.baked.as_ref().is_none_or(|(recipe, _)| !recipe.is_current(view)) {
            let recipe = Recipe::of(view);
            let baked = bake(&recipe, view.node_id);
            self.batches.drain(..).flatten().flatten().for_each(BatchNode::discard);
            view.horde.with(|horde| horde.forget_poses());
            *self = Self { baked: Some((recipe, baked)), ..Self::default() };
        }
        let casts_shadows = view.settings.borrow().looks.casts_shadows;
        if std::mem::replace(&mut self.casts_shadows, casts_shadows) != casts_shadows {
            self.batches.iter_mut().flatten().flatten().for_each(|batch| batch.cast_shadows(casts_shadows));
        }
    }

    fn draw(&mut self, view: &HordeView, frame: Frame) -> Option<()> {
        let Self { baked, impostor, canvas, batches, eyes, casts_shadows } = self;
        let (baked, workers) = (baked.as_ref()?.1.as_ref()?, view.horde.workers()?);
        let Some(node) = view.node_in_tree().filter(|node| d3::typed(node).is_visible_in_tree()) else {
            // None of what it has drawn will do when it is shown again.
            *canvas = Canvas::default();
            return None;
        };
        let (lod_bias, mut keeps_seats) = (view.settings.borrow().looks.lod_bias, false);
        eyes.clear();
        for viewport in d3::viewports_on(&d3::typed(&node)) {
            keeps_seats |= uses_motion_vectors(&viewport);
            eyes.extend(eye_of(&viewport, lod_bias));
        }
        let mesh_of = |level: usize, impostor: &Impostor| match baked.levels.get(level) {
            Some(level) => level.as_ref().map(|level| level.mesh.clone()),
            None => impostor.mesh().cloned(),
        };
        let mut detail = Detail { eyes, size: baked.size, shown_as: [0; LEVELS] };
        impostor.advance(baked, || canvas.far_count(&detail));
        for level in 1..LEVELS {
            let exists =
                if level == IMPOSTOR { impostor.mesh().is_some() } else { baked.levels[level].is_some() };
            detail.shown_as[level] = if exists { level as u8 } else { detail.shown_as[level - 1] };
        }
        let scene = (&baked.clips, &detail, frame);
        view.horde.with(|horde| canvas.plan(horde, scene, keeps_seats, &workers));

        batches.resize_with(batches.len().max(canvas.sheets().len()), Default::default);
        for (sheet, nodes) in canvas.sheets().iter().zip(batches.iter_mut()).filter(|it| it.0.is_due) {
            for (level, slot) in nodes.iter_mut().enumerate().filter(|it| sheet.batches[it.0].is_needed) {
                if slot.as_ref().is_none_or(|batch| !batch.node.is_instance_valid()) {
                    let mut parent = view.node()?;
                    let batch = slot.insert(BatchNode::new(&mesh_of(level, impostor)?, *casts_shadows));
                    parent.add_child_ex(&batch.node).internal(InternalMode::BACK).done();
                }
            }
        }
        let due = batches.iter_mut().zip(canvas.sheets()).filter(|it| it.1.is_due);
        let mut buffers = due.map(|(nodes, _)| -> Buffers {
            nodes
                .each_mut()
                .map(|slot| slot.as_mut().map(|batch| batch.floats.as_mut_slice()).unwrap_or_default())
        });
        // The engine's arrays must stay on this thread, so only their slices are handed out.
        let mut slices = [const { None }; Horde::MOST_ENEMIES.div_ceil(CHUNK_SIZE)];
        slices.iter_mut().zip(&mut buffers).for_each(|(slot, buffers)| *slot = Some(buffers));
        let slices = slices.iter_mut().map_while(Option::take);
        view.horde.with(|horde| canvas.paint(horde, scene, slices, &workers));

        let reach = baked.reach * view.horde.with(|horde| horde.largest_shape().height / horde.shape.height);
        for (index, nodes) in batches.iter_mut().enumerate() {
            let sheet = canvas.sheets().get(index);
            for (level, slot) in
                nodes.iter_mut().enumerate().filter(|_| sheet.is_none_or(|sheet| sheet.is_due))
            {
                let batch = sheet.map_or(Batch::default(), |sheet| sheet.batches[level]);
                slot.take_if(|node| !node.upload(batch, reach)).into_iter().for_each(BatchNode::discard);
            }
        }
        Some(())
    }
}

fn eye_of(viewport: &Viewport, lod_bias: f32) -> Option<Eye> {
    let camera = viewport.get_camera_3d().filter(|camera| camera.get_cull_mask_value(1))?;
    let projection = camera.get_camera_projection();
    let height = viewport.get_visible_rect().size.y * viewport.get_stretch_transform().b.length();
    // A threshold of 0 turns the engine's levels of detail off.
    let fineness = lod_bias / viewport.get_mesh_lod_threshold().max(1e-6);
    Some(Eye {
        at: to_core(camera.get_camera_transform().origin),
        pixels_per_metre: projection.cols[1].y.abs() * height * 0.5 * fineness,
        is_orthogonal: projection.is_orthogonal(),
    })
}

fn uses_motion_vectors(viewport: &Viewport) -> bool {
    viewport.is_using_taa()
        || [Scaling3DMode::FSR2, Scaling3DMode::METALFX_TEMPORAL].contains(&viewport.get_scaling_3d_mode())
}
