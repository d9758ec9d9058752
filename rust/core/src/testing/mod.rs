//! What the tests share.

mod floors;
mod pack;
mod world;

pub use floors::*;
pub use pack::Pack;
pub use world::*;
