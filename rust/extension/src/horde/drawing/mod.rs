//! Bakes a horde's model, and draws it.

mod baking;
mod batch;
mod capture;
mod impostor;
mod left_out;
mod levels;
mod materials;
mod model;
mod renderer;
mod standard_shader;

pub use renderer::Renderer3D;
