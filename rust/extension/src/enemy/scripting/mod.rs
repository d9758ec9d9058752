//! A game's own states, and its veto.

mod states;
mod veto;

pub use states::{
    StateNode, enter_current, exit, find_state, list_states, node_for, read, running, switch, update,
};
pub use veto::consult;
