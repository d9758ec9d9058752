//! The node that draws one strip of a horde. The engine sorts it by its y, as it would a sprite.

use super::atlas::Atlas;
use enemy_ai_core::horde::SPRITE_FLOATS;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{MultiMesh, MultiMeshInstance2D, RenderingServer};
use godot::prelude::*;

const LEAST_ROOM: usize = 16;
/// Only those in view are in it, so the engine need not look at each to cull it. In pixels.
const EVERYWHERE: f32 = 1e8;

pub(super) struct StripNode {
    pub node: Gd<MultiMeshInstance2D>,
    pub floats: PackedFloat32Array,
    instances: Gd<MultiMesh>,
    shown: usize,
    transform: Transform2D,
}

impl StripNode {
    pub fn new(atlas: &Atlas) -> Self {
        let (mut node, mut instances) = (MultiMeshInstance2D::new_alloc(), MultiMesh::new_gd());
        instances.set_transform_format(TransformFormat::TRANSFORM_2D);
        instances.set_use_colors(true);
        instances.set_use_custom_data(true);
        instances.set_custom_aabb(Aabb::new(Vector3::splat(-EVERYWHERE), Vector3::splat(EVERYWHERE * 2.0)));
        // Only the renderer is told of the mesh, or a region would be baked round every sprite.
        RenderingServer::singleton().multimesh_set_mesh(instances.get_rid(), atlas.quad.get_rid());
        instances.set_meta("mesh", &atlas.quad.to_variant());
        node.set_multimesh(&instances);
        node.set_texture(&atlas.texture);
        node.set_material(&atlas.material);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        node.set_visible(false);
        Self {
            node,
            floats: PackedFloat32Array::new(),
            instances,
            shown: 0,
            transform: Transform2D::IDENTITY,
        }
    }

    pub fn make_room(&mut self, count: usize) {
        let room = self.floats.len() / SPRITE_FLOATS;
        if count > room || room > count.max(LEAST_ROOM) * 4 {
            let room = (count + count / 4).max(LEAST_ROOM);
            self.instances.set_visible_instance_count(0);
            self.instances.set_instance_count(room as i32);
            self.instances.set_visible_instance_count(self.shown.min(room) as i32);
            self.floats.resize(room * SPRITE_FLOATS);
        }
    }

    pub fn upload(&mut self, count: usize, transform: Transform2D) {
        let before = std::mem::replace(&mut self.shown, count);
        if count > 0 {
            self.instances.set_buffer(&self.floats);
            (std::mem::replace(&mut self.transform, transform) != transform)
                .then(|| self.node.set_transform(transform));
        }
        (before != count).then(|| self.instances.set_visible_instance_count(count as i32));
        ((before > 0) != (count > 0)).then(|| self.node.set_visible(count > 0));
    }
}

impl Drop for StripNode {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.node.set_visible(false);
            self.node.queue_free();
        }
    }
}
