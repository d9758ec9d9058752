//! Lying dead, then going away.

use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::brain::fighting::on_death;
use crate::brain::state::{Decision, State};
use crate::locomotion::{Gait, Go, Intent};
use crate::rules::corpse::Corpse;
use glam::Vec2;

/// That of a flier's corpse in a side view, in metres a second.
const FALLING_SPEED: f32 = 7.0;

impl State for Corpse {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if !(self.is_fresh() && on_death::update(blackboard, context)) {
            blackboard
                .events
                .extend(self.decay(&context.config.life, context.delta).then_some(Event::Removed));
        }
        let (motion, rest) = (&context.config.motion, Intent { takes_room: false, ..Intent::REST });
        let falling = Intent { go: Go::Along(Vec2::Y), speed: FALLING_SPEED, gait: Gait::Shoved, ..rest };
        Decision::Act(if motion.is_in_side_view && motion.crosses_pits { falling } else { rest })
    }
}
