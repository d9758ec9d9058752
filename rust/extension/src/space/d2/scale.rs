//! Reads how many pixels a metre has.

use super::census;
use super::convert::{USUAL_UNITS, set_pixels_per_metre};
use glam::Vec2;
use godot::classes::tile_set::TileShape;
use godot::classes::{Engine, Os, ProjectSettings};
use godot::prelude::*;
use std::cell::Cell;
use std::ops::RangeInclusive;

const PIXELS_PER_METRE: &str = "enemy_ai/2d/pixels_per_metre";
const VERTICAL_SCALE: &str = "enemy_ai/2d/vertical_scale";

thread_local! {
    static HAS_COMPLAINED: Cell<bool> = const { Cell::new(false) };
    /// The physics tick, and the count of tile layers.
    static READ_AT: Cell<Option<(u64, usize)>> = const { Cell::new(None) };
}

fn setting(name: &str, default: f32, allowed: RangeInclusive<f32>) -> f32 {
    let settings = ProjectSettings::singleton();
    let Some(value) = settings.has_setting(name).then(|| settings.get_setting_with_override(name)) else {
        return default;
    };
    let number = value.try_to_relaxed().ok().filter(|number| *number == default || allowed.contains(number));
    if number.is_none() && !HAS_COMPLAINED.replace(true) {
        let (least, most) = allowed.into_inner();
        godot_error!(
            "Enemy AI: the project setting {name} cannot be {value}, so {default} is used. Use a number from {least} to {most}."
        );
    }
    number.unwrap_or(default)
}

/// How much the first isometric map in the tree is squashed.
fn isometric_scale() -> Option<f32> {
    census::find_tile_layer(|layer| {
        let size = layer
            .get_tile_set()
            .filter(|tiles| tiles.get_tile_shape() == TileShape::ISOMETRIC)?
            .get_tile_size();
        Some((size.y as f32 / size.x as f32).clamp(0.1, 10.0))
    })
}

/// Does nothing on another thread, where a scene may be loading.
pub fn refresh_scale() {
    let os = Os::singleton();
    if os.get_thread_caller_id() == os.get_main_thread_id() {
        let vertical = Some(setting(VERTICAL_SCALE, 0.0, 0.1..=10.0)).filter(|scale| *scale > 0.0);
        let squash = vertical.or_else(isometric_scale).unwrap_or(1.0);
        set_pixels_per_metre(Vec2::new(1.0, squash) * setting(PIXELS_PER_METRE, USUAL_UNITS, 1.0..=4096.0));
    }
}

/// For what happens often.
pub(super) fn refresh_once_a_frame() {
    let now = (Engine::singleton().get_physics_frames(), census::tile_layer_count());
    (READ_AT.replace(Some(now)) != Some(now)).then(refresh_scale);
}
