//! Where to run.

mod classic;
mod context;
mod escape;
mod planned;

pub(crate) use context::FleeContext;
pub(crate) use escape::Escape;
pub(crate) use planned::Planner;
pub use planned::Stop;
