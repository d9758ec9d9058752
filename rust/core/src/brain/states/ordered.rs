//! Doing as the game says.

use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::fighting::{attack, chase};
use crate::brain::orders;
use crate::brain::state::{Decision, State};
use crate::config::StateId;

#[derive(Default)]
pub(crate) struct Ordered;

impl State for Ordered {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        // A finished order is announced first, so that its handler can give the next.
        if blackboard.order.is_none() {
            return Decision::finished("the order is over");
        }
        Decision::Act(orders::carry_out(blackboard, context))
    }
}

/// A state of the game's own, or one that replaces a built-in state.
pub(crate) struct HostState(pub StateId);

impl State for HostState {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        let end = match self.0 {
            StateId::Attack => attack::end_of_replaced(blackboard, context),
            StateId::Pursuit => chase::end_of_replaced(blackboard, context),
            _ => None,
        };
        end.unwrap_or_else(|| Decision::Act(orders::carry_out(blackboard, context)))
    }
}
