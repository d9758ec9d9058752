//! Where to run.

mod classic;
mod context;
mod escape;
mod planned;

pub(crate) use context::FleeContext;
pub(crate) use escape::Escape;
pub use planned::Stop;
pub(crate) use planned::{FleeGraphs, FleePlanner};
