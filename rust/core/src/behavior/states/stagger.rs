//! Reeling from a hit, and sliding with it.

use crate::behavior::blackboard::Blackboard;
use crate::behavior::context::TickContext;
use crate::behavior::state::{Decision, State};
use crate::locomotion::{Gait, Go, Intent};
use crate::math::at_height;
use crate::tactics::flee::Services;
use glam::Vec2;

/// The shares of a step that are tried, until one is clear.
const STEP_SHARES: [f32; 4] = [1.0, 0.5, 0.25, 0.1];
/// Added to the cooldown, since that starts to run before the stagger's end is noticed.
const POISE_MARGIN_TICKS: f32 = 1.5;

#[derive(Default)]
pub(crate) struct Stagger {
    step: Vec2,
}

impl State for Stagger {
    fn update(&mut self, blackboard: &mut Blackboard, context: &TickContext) -> Decision {
        if context.is_due(blackboard.shove.time_left()) {
            return Decision::finished("recovered from a stagger");
        }
        blackboard.poise = context.config.nerve.stagger_cooldown + context.delta * POISE_MARGIN_TICKS;
        self.step = blackboard.shove.advance(context.delta);
        if self.step == Vec2::ZERO {
            Decision::Act(Intent { gait: Gait::Shoved, ..Intent::REST })
        } else {
            Decision::Ask
        }
    }

    /// The navmesh stops it at baked walls and ledges. This stops a gliding body at the rest.
    fn serve(&mut self, _: &mut Blackboard, context: &TickContext, services: &mut Services) -> Decision {
        let (body, (direction, length)) = (context.body, self.step.normalize_and_length());
        let waist = body.shape.point(body.origin, 0.5);
        let is_clear = |length: &f32| {
            let end = waist + at_height(direction * (length + body.shape.radius), 0.0);
            services.rays.is_clear(waist, end, context.config.senses.sight_mask)
        };
        let speed =
            STEP_SHARES.map(|share| share * length).into_iter().find(is_clear).unwrap_or(0.0) / context.delta;
        Decision::Act(Intent { go: Go::Along(direction), speed, gait: Gait::Shoved, ..Intent::REST })
    }
}
