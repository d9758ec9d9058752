//! Draws a list of instances that is made anew each time.

use super::convert::to_engine;
use enemy_ai_core::base::math::Bounds;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{Mesh, MultiMesh, MultiMeshInstance3D, RenderingServer};
use godot::prelude::*;

/// Those of a transform. A colour and custom data make it 20.
const PLAIN_FLOATS: usize = 12;
const LEAST_ROOM: usize = 8;

/// A node in the world's coordinates. Only the renderer is told of the mesh, or a navmesh would be baked round every
/// instance.
pub fn unbaked_instances(mut instances: Gd<MultiMesh>, mesh: &Gd<Mesh>) -> Gd<MultiMeshInstance3D> {
    RenderingServer::singleton().multimesh_set_mesh(instances.get_rid(), mesh.get_rid());
    // The mesh has to live for as long as it is drawn.
    instances.set_meta("mesh", &mesh.to_variant());
    let mut node = MultiMeshInstance3D::new_alloc();
    node.set_multimesh(&instances);
    node.set_as_top_level(true);
    node
}

pub struct Instancer<const FLOATS: usize> {
    pub node: Gd<MultiMeshInstance3D>,
    instances: Gd<MultiMesh>,
    room: usize,
    shown: usize,
}

impl<const FLOATS: usize> Instancer<FLOATS> {
    pub fn new(mesh: &Gd<Mesh>) -> Self {
        let mut instances = MultiMesh::new_gd();
        instances.set_transform_format(TransformFormat::TRANSFORM_3D);
        instances.set_use_colors(FLOATS > PLAIN_FLOATS);
        instances.set_use_custom_data(FLOATS > PLAIN_FLOATS);
        Self { node: unbaked_instances(instances.clone(), mesh), instances, room: 0, shown: 0 }
    }

    /// `before` is where the same instances were a tick ago, for physics interpolation.
    pub fn show(
        &mut self,
        all: &[[f32; FLOATS]],
        before: Option<&[[f32; FLOATS]]>,
        Bounds { min, max }: Bounds,
    ) {
        if !all.is_empty() {
            if all.len() > self.room || all.len() * LEAST_ROOM < self.room {
                self.room = all.len().next_power_of_two().max(LEAST_ROOM);
                self.instances.set_visible_instance_count(0);
                self.instances.set_instance_count(self.room as i32);
                self.shown = 0;
            }
            let buffer = |rows: &[[f32; FLOATS]]| {
                let mut floats = PackedFloat32Array::from(rows.as_flattened());
                floats.resize(self.room * FLOATS);
                floats
            };
            // With a box of our own, the engine does not look at each instance to find one.
            self.instances.set_custom_aabb(Aabb::new(to_engine(min), to_engine(max - min)));
            match before {
                Some(before) => self.instances.set_buffer_interpolated(&buffer(all), &buffer(before)),
                None => self.instances.set_buffer(&buffer(all)),
            }
        }
        if std::mem::replace(&mut self.shown, all.len()) != all.len() {
            self.instances.set_visible_instance_count(all.len() as i32);
        }
    }
}
