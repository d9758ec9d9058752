//! Packs the frames of a 2D horde into one texture, and draws it in strips.

mod atlas;
mod renderer;
mod strip;

pub use renderer::Renderer2D;
