//! Draws debug lines and a label.

use super::convert::{to_engine, units};
use crate::space::held::DebugLines;
use glam::Vec3;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{RenderingServer, ThemeDb};
use godot::global::HorizontalAlignment;
use godot::prelude::*;

const Z_INDEX: i32 = 1000;
/// The label is this many metres above the body, and keeps its size on the screen.
const LABEL_RISE: f32 = 0.7;
const LABEL_WIDTH: f32 = 400.0;
const FONT_SIZE: i32 = 14;

pub(super) struct DebugLines2D(Gd<Node2D>);

impl DebugLines2D {
    pub fn under(mut parent: Gd<Node2D>) -> Self {
        let mut node = Node2D::new_alloc();
        node.set_name("DebugDraw");
        node.set_as_top_level(true);
        node.set_z_index(Z_INDEX);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        parent.add_child_ex(&node).internal(InternalMode::BACK).done();
        Self(node)
    }
}

impl DebugLines for DebugLines2D {
    fn is_intact(&self) -> bool {
        self.0.is_instance_valid()
    }

    fn remove(&mut self) {
        self.is_intact().then(|| self.0.queue_free());
    }

    fn show(&mut self, label: &StringName, label_at: Vec3, lines: &[([Vec3; 2], Color)]) {
        let (mut server, item) = (RenderingServer::singleton(), self.0.get_canvas_item());
        server.canvas_item_clear(item);
        if !lines.is_empty() {
            let points = lines.iter().flat_map(|line| line.0).map(to_engine).collect();
            server.canvas_item_add_multiline(item, &points, &lines.iter().map(|line| line.1).collect());
        }
        let Some(mut font) = ThemeDb::singleton().get_fallback_font().filter(|_| self.0.is_inside_tree())
        else {
            return;
        };
        let zoom = self.0.get_viewport_transform().a.length().max(1e-3);
        let place = Transform2D::IDENTITY
            .scaled(Vector2::ONE / zoom)
            .translated(to_engine(label_at) + Vector2::UP * units(LABEL_RISE));
        server.canvas_item_add_set_transform(item, place);
        // By name, since its bindings would need all of the text server's.
        let (corner, alignment) = (Vector2::LEFT * LABEL_WIDTH * 0.5, HorizontalAlignment::CENTER);
        font.call(
            "draw_string",
            vslice![item, corner, GString::from(label), alignment, LABEL_WIDTH, FONT_SIZE],
        );
    }
}
