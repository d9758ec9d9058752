//! The states that the host carries out.

use crate::rules::transitions::StateId;

/// A state that the host carries out, by giving orders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scripted {
    pub id: StateId,
    /// Whether the senses and a stagger may end it. A built-in state decides that for itself.
    pub is_interruptible: bool,
}

#[derive(Default)]
pub(crate) struct Scripts {
    pub states: Vec<Scripted>,
    /// Whether the host may forbid a change of state.
    pub consults_host: bool,
}

impl Scripts {
    pub fn replaces(&self, id: StateId) -> bool {
        self.states.iter().any(|state| state.id == id)
    }

    /// Whether the senses and a stagger may end this state.
    pub fn is_interruptible(&self, id: StateId) -> bool {
        match id {
            StateId::Custom(_) => self.states.iter().all(|state| state.id != id || state.is_interruptible),
            _ => id != StateId::Dead,
        }
    }
}
