//! Reeling from a blow, and sliding with it.

use super::TickContext;
use super::blackboard::Blackboard;
use super::state::Decision;
use crate::agent::World;
use crate::locomotion::{Gait, Go, Intent};
use crate::math::at_height;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A slide slows evenly to a stop within this time.
const SLIDE_TIME: f32 = 0.3;

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Shove {
    /// The part of the slide that is still to come.
    push: Vec2,
    slide_left: f32,
    time_left: f32,
}

impl Shove {
    pub fn new(push: Vec2, time: f32) -> Self {
        let slide_left = if push == Vec2::ZERO { 0.0 } else { SLIDE_TIME };
        Self { push, slide_left, time_left: time.max(slide_left) }
    }
}

pub(super) fn update(blackboard: &mut Blackboard, context: &TickContext, world: &mut World) -> Decision {
    let (shove, body, delta) = (&mut blackboard.shove, context.body, world.delta);
    if shove.time_left <= delta * 0.5 {
        return Err((blackboard.resumed_state(context.config), "recovered from a stagger"));
    }
    blackboard.poise = context.config.nerve.stagger_cooldown + delta * 1.5;
    let step = shove.push * (1.0 - (1.0 - delta / shove.slide_left.max(delta)).powi(2));
    (shove.push, shove.slide_left, shove.time_left) =
        (shove.push - step, shove.slide_left - delta, shove.time_left - delta);
    let Some(direction) = step.try_normalize() else {
        return Ok(Intent { gait: Gait::Shoved, ..Intent::REST });
    };
    // The navmesh stops it at baked walls and ledges. This stops a gliding body at the rest.
    let waist = body.shape.point(body.origin, 0.5);
    let mut is_clear = |length: &f32| {
        let end = waist + at_height(direction * (length + body.shape.radius), 0.0);
        world.rays.is_clear(waist, end, context.config.senses.sight_mask)
    };
    let speed = [1.0, 0.5, 0.25, 0.1]
        .map(|share| share * step.length())
        .into_iter()
        .find(&mut is_clear)
        .unwrap_or(0.0)
        / delta;
    Ok(Intent { go: Go::Along(direction), speed, gait: Gait::Shoved, ..Intent::REST })
}
