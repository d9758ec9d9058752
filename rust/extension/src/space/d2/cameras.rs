//! What is seen of a world.

use super::convert::{to_core, to_engine, units};
use super::viewports::viewports_on;
use glam::Vec3;
use godot::classes::{Os, Viewport};
use godot::prelude::*;

/// A sprite may show from this many metres beyond the edge of the screen.
const SPRITE_REACH: f32 = 1.0;

/// In the world's pixels. A game needs no `Camera2D` for that.
fn area_of(viewport: &Viewport) -> Option<Rect2> {
    let canvas = Some(viewport.get_canvas_transform()).filter(|canvas| canvas.determinant().is_normal())?;
    Some(canvas.affine_inverse() * viewport.get_visible_rect()).filter(|area| area.is_finite())
}

/// The middle of the screen.
pub fn viewpoint(node: &Node) -> Option<Vec3> {
    let area =
        area_of(&*node.get_viewport()?).filter(|_| !Os::singleton().has_feature("dedicated_server"))?;
    Some(to_core(area.center()))
}

pub(super) fn is_on_screen(node: &Node, point: Vec3) -> Option<bool> {
    Some(area_of(&*node.get_viewport()?)?.grow(units(SPRITE_REACH)).contains_point(to_engine(point)))
}

pub fn viewpoints_on(node: &Node2D) -> Vec<Vec3> {
    viewports_on(node).filter_map(|viewport| area_of(&viewport)).map(|area| to_core(area.center())).collect()
}

/// Round all that any viewport shows of the node's world.
pub fn visible_area(node: &Node2D) -> Option<Rect2> {
    viewports_on(node).filter_map(|viewport| area_of(&viewport)).reduce(Rect2::merge)
}
