//! Chasing and attacking of its own accord.

use crate::behavior::blackboard::Blackboard;
use crate::behavior::context::TickContext;
use crate::behavior::fighting::{attack, chase};
use crate::behavior::state::{Decision, State};

#[derive(Default)]
pub(crate) struct Pursuit;

impl State for Pursuit {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        chase::update(blackboard, context)
    }
}

#[derive(Default)]
pub(crate) struct Attacking;

impl State for Attacking {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        attack::update(blackboard, context)
    }
}
