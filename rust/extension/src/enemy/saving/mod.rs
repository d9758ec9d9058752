//! Saving and loading one brain with its body.

mod load;
mod save;
pub mod spare;
mod wiring;

pub use load::{check_save, load, load_state, resolve_actors, resolve_for_now};
pub use save::{save, save_state};
