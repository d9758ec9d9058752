//! Bakes a horde's model, and draws it.

mod baking;
mod left_out;
mod materials;
mod model;
mod renderer;
mod standard_shader;

pub(super) use renderer::Renderer;
