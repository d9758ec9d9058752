//! Draws debug lines and a label.

use super::convert::to_engine;
use crate::space::held::DebugLines;
use glam::Vec3;
use godot::classes::base_material_3d::{BillboardMode, Flags, ShadingMode};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{ImmediateMesh, Label3D, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

pub(super) struct DebugLines3D {
    lines: Gd<MeshInstance3D>,
    mesh: Gd<ImmediateMesh>,
    label: Gd<Label3D>,
}

impl DebugLines3D {
    pub fn under(mut parent: Gd<Node3D>) -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        let (mut lines, mesh, mut label) =
            (MeshInstance3D::new_alloc(), ImmediateMesh::new_gd(), Label3D::new_alloc());
        lines.set_name("DebugDraw");
        lines.set_mesh(&mesh);
        lines.set_material_override(&material);
        lines.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        lines.set_as_top_level(true);
        lines.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        label.set_billboard_mode(BillboardMode::ENABLED);
        label.set_draw_flag(DrawFlags::FIXED_SIZE, true);
        label.set_pixel_size(0.0006);
        lines.add_child(&label);
        parent.add_child_ex(&lines).internal(InternalMode::BACK).done();
        Self { lines, mesh, label }
    }
}

impl DebugLines for DebugLines3D {
    fn is_intact(&self) -> bool {
        self.lines.is_instance_valid() && self.label.is_instance_valid()
    }

    fn remove(&mut self) {
        if self.lines.is_instance_valid() {
            self.lines.queue_free();
        }
    }

    fn show(&mut self, label: &StringName, label_at: Vec3, lines: &[([Vec3; 2], Color)]) {
        self.label.set_text(&GString::from(label));
        self.label.set_position(to_engine(label_at));
        self.mesh.clear_surfaces();
        if lines.is_empty() {
            return;
        }
        self.mesh.surface_begin(PrimitiveType::LINES);
        for (ends, color) in lines {
            self.mesh.surface_set_color(*color);
            ends.iter().for_each(|end| self.mesh.surface_add_vertex(to_engine(*end)));
        }
        self.mesh.surface_end();
    }
}
