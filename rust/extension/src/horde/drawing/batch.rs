//! The `MultiMesh` that draws one chunk of a horde at one level of detail. The engine culls it as a whole.

use crate::space::d3;
use crate::support::convert::to_engine;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::horde::{Batch, CHUNK_SIZE, FLOATS_EACH};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

/// One that has not been needed in so many drawings is freed.
const MOST_IDLE_DRAWINGS: u32 = 120;

pub(super) struct BatchNode {
    pub node: Gd<MultiMeshInstance3D>,
    pub floats: PackedFloat32Array,
    instances: Gd<MultiMesh>,
    shown: usize,
    idle_drawings: u32,
}

pub(super) fn multi_mesh(count: usize) -> Gd<MultiMesh> {
    let mut instances = MultiMesh::new_gd();
    instances.set_transform_format(TransformFormat::TRANSFORM_3D);
    instances.set_use_colors(true);
    instances.set_use_custom_data(true);
    instances.set_instance_count(count as i32);
    instances
}

impl BatchNode {
    pub fn new(mesh: &Gd<ArrayMesh>, casts_shadows: bool) -> Self {
        let (mut instances, mut floats) = (multi_mesh(CHUNK_SIZE), PackedFloat32Array::new());
        instances.set_visible_instance_count(0);
        let mut node = d3::unbaked_instances(instances.clone(), &mesh.clone().upcast());
        floats.resize(CHUNK_SIZE * FLOATS_EACH);
        node.set_gi_mode(GiMode::DYNAMIC);
        // An enemy's place in the buffer changes, so the engine must not blend two buffers.
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let mut batch = Self { node, floats, instances, shown: 0, idle_drawings: 0 };
        batch.cast_shadows(casts_shadows);
        batch
    }

    pub fn cast_shadows(&mut self, casts: bool) {
        if self.node.is_instance_valid() {
            self.node.set_cast_shadows_setting(if casts {
                ShadowCastingSetting::ON
            } else {
                ShadowCastingSetting::OFF
            });
        }
    }

    /// No vertex is more than `reach` metres from its feet. False once it has been idle for long.
    pub fn upload(
        &mut self,
        Batch { is_needed, count, bounds: Bounds { min, max } }: Batch,
        reach: f32,
    ) -> bool {
        if count > 0 {
            // With a box of our own, the engine does not look at each instance to find one.
            self.instances.set_custom_aabb(Aabb::new(to_engine(min), to_engine(max - min)).grow(reach));
            self.instances.set_buffer(&self.floats);
        }
        if std::mem::replace(&mut self.shown, count) != count {
            self.instances.set_visible_instance_count(count as i32);
        }
        self.idle_drawings = if is_needed { 0 } else { self.idle_drawings + 1 };
        self.idle_drawings < MOST_IDLE_DRAWINGS
    }

    pub fn discard(mut self) {
        self.instances.set_visible_instance_count(0);
        if self.node.is_instance_valid() {
            self.node.queue_free();
        }
    }
}
