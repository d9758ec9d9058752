//! What every state is.

use super::blackboard::Blackboard;
use super::context::TickContext;
use super::map::Services;
use crate::base::math::Carried;
use crate::locomotion::Intent;
use crate::rules::transitions::Trigger;

pub(crate) enum Decision {
    Act(Intent),
    /// The transition table says where this leads.
    Leave(Trigger),
    /// It needs rays or a search to decide, and goes on in [`State::serve`].
    Ask,
}

impl Decision {
    pub const REST: Self = Self::Act(Intent::REST);

    pub const fn finished(reason: &'static str) -> Self {
        Self::Leave(Trigger::Finished(reason))
    }
}

/// A state owns its timers, which therefore end with it. It starts from its `Default`, so that a game
/// can change the state between ticks.
pub(crate) trait State {
    /// Runs on any thread.
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision;

    /// Runs later in the same tick, on the host's thread.
    fn serve(&mut self, _: &mut Blackboard, _: &TickContext, _: &mut Services) -> Decision {
        Decision::REST
    }

    /// Moves every place that it remembers, since the ground there has moved.
    fn carry(&mut self, _carried: Carried) {}
}

impl<T: State> State for Box<T> {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        T::update(self, blackboard, context)
    }

    fn serve(
        &mut self,
        blackboard: &mut Blackboard,
        context: &TickContext,
        services: &mut Services,
    ) -> Decision {
        T::serve(self, blackboard, context, services)
    }

    fn carry(&mut self, carried: Carried) {
        T::carry(self, carried)
    }
}
