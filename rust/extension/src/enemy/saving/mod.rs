//! Saving a brain and its body, and loading them.

mod load;
mod save;

pub use load::{check_save, load, load_state, resolve_actors};
pub use save::{save, save_state};
