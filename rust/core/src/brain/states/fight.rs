//! Chasing and attacking of its own accord.

use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::fighting::{attack, chase};
use crate::brain::state::{Decision, State};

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
