//! The rules of animating a character: which clip is which, which gait suits, and how often to pose it.

mod blend_map;
mod bone_names;
mod clip_names;
mod directions;
pub mod fitting;
mod gait;
mod lod;
mod measure;
mod shader_hooks;
mod timing;

pub use blend_map::{BlendMap, BlendPoint};
pub use bone_names::{is_control_bone, is_grip, is_leg, is_tail};
pub use clip_names::{ClipNames, ClipRole};
pub use directions::{DirectedMoves, Heading, View};
pub use gait::{FASTEST_GAIT_RATE, GaitChooser};
pub use lod::update_interval;
pub use measure::{ground_speed, strike_time, strikes_backwards, undone};
pub use shader_hooks::{ShaderHooks, add_shader_hooks, has_render_mode, inline_includes};
pub use timing::{TOPPLE_TIME, jump_rate, topple_angle, windup_rate};
