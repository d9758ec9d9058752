//! Draws the signs of an `AIOverhead2D` as rectangles, which the engine batches.

use crate::nodes::signs::{self, BAR, Sign, Signs};
use crate::space::d2;
use glam::Vec3;
use godot::classes::canvas_item::TextureFilter;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{RenderingServer, Texture2D};
use godot::prelude::*;

const GLYPH_COUNT: f32 = 12.0;
/// Above the level, and below what a game has put on top on purpose.
const Z_INDEX: i32 = 100;
const FRAME_COLOR: Color = Color::from_rgb(0.08, 0.07, 0.1);
const UNFILLED_COLOR: Color = Color::from_rgb(0.8, 0.8, 0.8);
/// As a share of a bar's height.
const FRAME_WIDTH: f32 = 0.24;
const GLYPHS: &str = "_ai_glyphs";

#[derive(Default)]
pub(super) struct SignBoard {
    canvas: Option<(Gd<Node2D>, Gd<Texture2D>)>,
    has_signs: bool,
}

fn make_canvas(mut parent: Gd<Node2D>) -> Option<(Gd<Node2D>, Gd<Texture2D>)> {
    // All share one texture, which goes with the tree.
    let mut tree = parent.get_tree();
    if !tree.has_meta(GLYPHS) {
        tree.set_meta(GLYPHS, &signs::glyphs());
    }
    let (glyphs, mut node) = (tree.get_meta(GLYPHS).try_to().ok()?, Node2D::new_alloc());
    node.set_as_top_level(true);
    node.set_z_index(Z_INDEX);
    node.set_texture_filter(TextureFilter::LINEAR_WITH_MIPMAPS);
    node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    parent.add_child_ex(&node).internal(InternalMode::BACK).done();
    Some((node, glyphs))
}

fn area_of(sign: &Sign) -> Rect2 {
    let [size, offset] = [[sign[0], sign[5]], [sign[2], -sign[6] - sign[7]]]
        .map(|[x, y]| Vector2::new(d2::units(x), d2::units(y)));
    Rect2::new(d2::to_engine(Vec3::new(sign[3], 0.0, sign[11])) + offset - size * 0.5, size)
}

impl SignBoard {
    pub fn show(&mut self, parent: Gd<Node2D>, signs: &Signs, _bar_width: f32) -> Option<()> {
        (std::mem::replace(&mut self.has_signs, !signs.all.is_empty()) || self.has_signs).then_some(())?;
        self.canvas =
            self.canvas.take().filter(|it| it.0.is_instance_valid()).or_else(|| make_canvas(parent));
        let (node, glyphs) = self.canvas.as_ref()?;
        let (mut server, item) = (RenderingServer::singleton(), node.get_canvas_item());
        let color_of = |sign: &Sign| Color::from_rgba(sign[12], sign[13], sign[14], sign[15]);
        server.canvas_item_clear(item);
        for sign in signs.all.iter().filter(|sign| sign[16] == BAR) {
            let inside = area_of(sign).grow(-area_of(sign).size.y * FRAME_WIDTH);
            server.canvas_item_add_rect(item, area_of(sign), FRAME_COLOR);
            for (share, color) in [(sign[18], Color::WHITE), (sign[17], color_of(sign))] {
                server.canvas_item_add_rect(
                    item,
                    Rect2::new(inside.position, inside.size * Vector2::new(share, 1.0)),
                    color,
                );
            }
        }
        let cell = glyphs.get_size() / Vector2::new(GLYPH_COUNT, 1.0);
        for sign in signs.all.iter().filter(|sign| sign[16] != BAR) {
            let (source, level) =
                (Rect2::new(Vector2::RIGHT * cell.x * sign[16], cell), 1.0 - sign[17].min(1.0));
            for (from, to, color) in [(0.0, level, UNFILLED_COLOR), (level, 1.0, color_of(sign))]
                .into_iter()
                .filter(|it| it.0 < it.1)
            {
                let part = |whole: Rect2| {
                    Rect2::new(
                        whole.position + Vector2::DOWN * whole.size.y * from,
                        whole.size * Vector2::new(1.0, to - from),
                    )
                };
                server
                    .canvas_item_add_texture_rect_region_ex(
                        item,
                        part(area_of(sign)),
                        glyphs.get_rid(),
                        part(source),
                    )
                    .modulate(color)
                    .done();
            }
        }
        Some(())
    }
}
