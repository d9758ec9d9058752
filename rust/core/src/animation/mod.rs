//! The rules of animating a character: which clip is which, which gait suits, and how often to pose it.

mod blend_map;
mod bone_names;
mod clip_names;
mod gait;
mod lod;
mod measure;
mod shader_hooks;

pub use blend_map::{BlendMap, BlendPoint};
pub use bone_names::{is_control_bone, is_leg};
pub use clip_names::{ClipNames, ClipRole};
pub use gait::GaitChooser;
pub use lod::update_interval;
pub use measure::{ground_speed, strike_time};
pub use shader_hooks::{ShaderHooks, add_shader_hooks};
