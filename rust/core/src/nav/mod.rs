//! Where agents can walk, and the shortest way there.

pub mod mesh;
pub mod path;
mod world;

pub use world::{Floor, NavWorld, PathRequest, PathServer, Planned};
