//! Circling at a distance until an attack is ready.

use super::{circling, distance};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::locomotion::{Gait, Intent};
use crate::rules::targeting::TargetMemory;
use crate::world::actors::Actor;

/// The share of its distance that it may be off by. From twice as far out it runs in as usual.
const DISTANCE_SLACK: f32 = 0.2;

/// `None` unless it has time to spare.
#[inline]
pub(super) fn bide(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Intent> {
    let (config, combat, arsenal) = (context.config, &context.config.combat, &blackboard.arsenal);
    let wanted = combat.preferred_distance;
    (wanted > 0.0 && config.tactics.attacks_while_moving && target.sensed && target.chest_is_clear())
        .then_some(())?;
    let (own_wait, (_, range)) = (arsenal.first_ready_in(combat), arsenal.ranges(combat)?);
    // A shooter can keep its distance within its range.
    let is_in_range = own_wait == 0.0 && range > wanted;
    let walk_in = (wanted - range).max(0.0) / config.motion.run_speed.max(0.1);
    let is_near = actor.origin.distance(context.body.origin) < wanted * (1.0 + DISTANCE_SLACK * 2.0);
    let has_time = !context.is_due(own_wait.max(arsenal.cooldown) - walk_in);
    (has_time && is_near && !is_in_range && blackboard.order.is_none()).then_some(())?;
    let step = distance::keep_distance(wanted, wanted * DISTANCE_SLACK, target, actor, blackboard, context);
    let stand = Intent { face_at_rest: Some(actor.origin), ..Intent::REST };
    let intent = step.or_else(|| circling::circle(actor, blackboard, context)).unwrap_or(stand);
    Some(Intent { gait: Gait::Strafing, ..intent })
}
