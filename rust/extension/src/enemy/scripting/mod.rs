//! A game's own states, their steps, and its veto.

mod places;
mod states;
mod steps;
mod veto;

pub use states::{
    StateNode, enter_current, exit, find_state, forget_steps, list_states, listed, node_for, read, running,
    switch, update,
};
pub use steps::{carry_out_steps, emit_signal, explain_step, repeat_steps};
pub use veto::consult;
