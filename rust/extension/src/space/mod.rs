//! All that depends on the space that an enemy is in, in the core's terms.
//!
//! Shared code holds a [`Spatial`] or a [`World`], and asks the `Space` that either carries. What runs
//! in every tick is an object that the space hands out once, and that keeps its own typed nodes.

pub mod d2;
pub mod d3;
mod finding;
mod held;
mod interface;
mod map_copy;
mod mover;
mod navigation_agent;
mod placed;
mod rays;
mod shortcuts;
mod zone_mesh;

pub use d2::shut_down;
pub use finding::{
    actor_behind, actor_node, find, follow_path, instantiate, instantiate_anywhere, of, read_place,
    read_vector,
};
pub use held::{DebugLines, Layout, SceneRoot, ShotBatch, Tracker};
pub use interface::{Space, Spatial, World};
pub use map_copy::{MapCopy, MapKey};
pub use mover::{BodyMomentum, Mover};
pub use navigation_agent::NavigationAgent;
pub use rays::Rays;
pub use shortcuts::traveller;
