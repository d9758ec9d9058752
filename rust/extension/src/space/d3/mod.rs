//! The engine's bodies, physics queries and navigation maps, in the core's terms.

pub mod body;
pub mod hitbox;
pub mod navigation;
mod rays;

pub use rays::Rays;
