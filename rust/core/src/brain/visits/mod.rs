//! Finding a free spot, walking up to it, getting on, using it and getting off.

mod choosing;
mod staying;

pub(crate) use choosing::serve;
pub(crate) use staying::{Progress, begin, begin_tick, update};
