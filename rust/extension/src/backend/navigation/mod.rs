//! Copies navigation maps out of the engine.

mod bake;
mod links;
mod map_copy;
mod reader;
mod server;

pub use bake::too_wide;
pub use links::link_between;
pub use map_copy::MapCopy;
