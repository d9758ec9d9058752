//! The states that the host carries out.

use crate::config::StateId;

/// A state that the host carries out, by giving orders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scripted {
    pub id: StateId,
    /// As [`StateId::plain`] has its name, which is how transitions know it.
    pub plain_id: StateId,
    pub is_asleep: bool,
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

    #[inline]
    pub fn plain_id(&self, id: StateId) -> StateId {
        self.states.iter().find(|state| state.id == id).map_or(id, |state| state.plain_id)
    }

    /// The other way round. `None` for a state that it lacks.
    #[inline]
    pub fn find(&self, plain_id: StateId) -> Option<StateId> {
        let own = self.states.iter().find(|state| state.plain_id == plain_id).map(|state| state.id);
        own.or(Some(plain_id).filter(|id| !matches!(id, StateId::Custom(_))))
    }

    pub fn is_asleep(&self, id: StateId) -> bool {
        self.states.iter().any(|state| state.id == id && state.is_asleep)
    }

    /// Whether the senses and a stagger may end this state.
    pub fn is_interruptible(&self, id: StateId) -> bool {
        match id {
            StateId::Custom(_) => self.states.iter().all(|state| state.id != id || state.is_interruptible),
            _ => id != StateId::Dead,
        }
    }
}
