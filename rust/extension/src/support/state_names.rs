//! The names of states, as scripts get them.

use enemy_ai_core::config::StateId;
use godot::prelude::*;

pub fn name(state: StateId) -> StringName {
    (&*state.name()).into()
}
