//! What can be seen and heard, and how suspicion builds.

mod hearing;
mod observer;
mod shade;
mod suspicion;
pub(crate) mod view;

pub(crate) use observer::Observer;
pub use shade::Shades;
pub(crate) use suspicion::Suspicion;
pub(crate) use view::in_cone;
