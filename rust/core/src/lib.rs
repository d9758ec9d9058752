//! Every decision of the Enemy AI addon, with no engine attached.
//!
//! A host describes its level as a [`mesh::WalkMesh`], keeps a [`senses::Cast`] of possible
//! targets up to date, and calls [`Agent::tick`] for each enemy. It gets back a step to take and
//! events to announce. Distances are metres, times seconds, Y is up and -Z is forward.

mod agent;
pub mod background;
pub mod box_tree;
pub mod brain;
pub mod combat;
pub mod flee;
pub mod health;
pub mod math;
pub mod mesh;
pub mod motion;
pub mod random;
pub mod route;
pub mod rules;
pub mod senses;
pub mod spawn;
pub mod terrain;

pub use agent::{Agent, Body, Shape, World};
/// The vectors in this crate's interface, at the version that it uses.
pub use glam;
