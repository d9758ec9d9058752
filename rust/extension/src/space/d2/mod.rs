//! The engine's 2D nodes, physics and navigation. The screen's (x, y) is the core's (x, z), from above and from the side
//! alike. So to the core, the floor is at a height of 0 everywhere, and every collider is a wall with no top.

mod area_parts;
mod body;
mod cameras;
mod census;
mod convert;
mod debug_lines;
pub mod navigation;
mod one_way;
mod probes;
mod scale;
mod scene_root;
mod shapes;
mod shot_batch;
mod sprites;
mod stages;
mod stand_ins;

twins!("space/d3": adapter, bounce, hierarchy, pub hitbox, layout, overlaps, rays, route, telegraph, viewports);

pub use adapter::{Space2D, cast, spatial, typed};
pub use area_parts::AreaParts;
pub use body::top_of;
pub use cameras::{viewpoint, viewpoints_on, visible_area};
pub use convert::{
    LOWEST_BODY, USUAL_UNITS, ahead_of, is_place, metres, size_in_metres, to_aim, to_core, to_engine, units,
};
pub use scale::refresh_scale;
pub use sprites::{frame_size, prepare_for_sprites};

/// Lets go of what it holds of the engine.
pub fn shut_down() {
    census::shut_down();
    stages::shut_down();
}
