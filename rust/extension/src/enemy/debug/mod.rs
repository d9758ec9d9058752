//! Shows a developer what an agent is doing, and why.

mod draw;
pub mod explain;

pub use draw::draw;
