//! Running and jumping in a level that is seen from the side. A `Vec2` here is as the ledges have it.

mod air;
mod platformer;
mod queue;
mod route;
#[cfg(test)]
mod tests;

pub use platformer::Platformer;
pub(crate) use queue::Leader;
