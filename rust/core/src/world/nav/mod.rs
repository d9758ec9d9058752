//! Where agents can walk, and the shortest way there.

mod bare_ground;
mod budget;
mod floor;
pub mod jumps;
#[cfg(test)]
mod large_tests;
pub mod ledges;
pub mod mesh;
pub mod obstacles;
pub mod path;
mod pathfinder;
pub mod plan;
mod questions;
mod view;
mod world;

pub use floor::{Floor, PathServer};
pub(crate) use pathfinder::PathRequest;
pub use pathfinder::Planned;
pub(crate) use view::NavView;
pub use world::NavWorld;
