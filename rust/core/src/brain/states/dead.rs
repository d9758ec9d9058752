//! Lying dead, then going away.

use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::brain::fighting::on_death;
use crate::brain::state::{Decision, State};
use crate::locomotion::Intent;
use crate::rules::corpse::Corpse;

impl State for Corpse {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if !(self.is_fresh() && on_death::update(blackboard, context)) {
            blackboard
                .events
                .extend(self.decay(&context.config.life, context.delta).then_some(Event::Removed));
        }
        Decision::Act(Intent { takes_room: false, ..Intent::REST })
    }
}
