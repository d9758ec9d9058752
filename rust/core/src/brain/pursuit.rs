//! Running after a target, or to where it was last sensed.

use super::arsenal::Opening;
use super::state::{Decision, Next};
use super::{Facts, Mind, StateId, attack, footwork, returning, ring, vantage};
use crate::World;
use crate::combat::Turn;
use crate::motion::{Goal, Intent, Progress};
use crate::senses::{Actor, Focus};

/// Closing in a little further than it must keeps a target that edges away within reach.
const APPROACH_RATIO: f32 = 0.85;
const IN_REACH: Next = (StateId::Attack, "the target is in reach");

/// Where a pursuit that the game carries out leads, once it is over.
pub(super) fn end_of_replaced(mind: &mut Mind, facts: &Facts, world: &mut World) -> Option<Next> {
    let is_attacking = mind.order.as_ref().is_some_and(|errand| errand.target().is_some());
    let (focus, actor) = attack::target(mind, world).filter(|_| !is_attacking)?;
    let opening = Opening::of(&focus, actor, mind, facts, world);
    let turn = ring::ask_for_turn(&focus, opening.distance, mind, facts, world);
    mind.footwork.is_waiting = matches!(turn, Turn::Waiting(_));
    (!mind.footwork.is_waiting && mind.arsenal.can_fight(&opening, 1.0, &facts.rules.combat))
        .then_some(IN_REACH)
}

pub(super) fn update(mind: &mut Mind, facts: &Facts, world: &mut World) -> Decision {
    let Some((focus, actor)) = attack::target(mind, world) else { return Ok(Intent::REST) };
    let (body, motion, combat) = (facts.body, &facts.rules.motion, &facts.rules.combat);
    let at = if focus.sensed { actor.feet() } else { focus.memory.last_seen };
    let walking = motion.run_distance > 0.0 && at.distance(body.feet()) > motion.run_distance;
    let speed = if walking { motion.walk_speed } else { motion.run_speed };

    let distance = actor.origin.distance(body.origin);
    let turn = ring::ask_for_turn(&focus, distance, mind, facts, world);
    mind.footwork.is_waiting = matches!(turn, Turn::Waiting(_));
    if combat.max_attackers > 0 && distance > combat.longest_range() {
        mind.footwork.approach.watch(turn, speed, facts, world);
    }
    if let Turn::Waiting(ahead) = turn {
        return Ok(ring::wait((ahead, speed), &focus, actor, mind, facts, world));
    }
    if (distance <= combat.longest_range() || !focus.sensed)
        && let Some(decision) = engage(&focus, actor, speed, mind, facts, world)
    {
        return decision;
    }
    let within = if focus.sensed { body.shape.radius + actor.shape.radius + 0.05 } else { 0.3 };
    let goal = Goal { at, within, quarry: Some((focus.id, focus.sensed)) };
    Ok(Intent { face_at_rest: focus.sensed.then_some(at), ..Intent::go(goal, speed) })
}

/// What it does instead of running on, once the target may be within range.
fn engage(
    focus: &Focus,
    actor: &Actor,
    speed: f32,
    mind: &mut Mind,
    facts: &Facts,
    world: &mut World,
) -> Option<Decision> {
    let (opening, combat) = (Opening::of(focus, actor, mind, facts, world), &facts.rules.combat);
    let closing_in = facts.trip.progress == Progress::Moving && speed > 0.0;
    if mind.arsenal.can_fight(&opening, if closing_in { APPROACH_RATIO } else { 1.0 }, combat) {
        return Some(Err(IN_REACH));
    }
    let least = mind.arsenal.ranges(combat).map_or(0.0, |ranges| ranges.0);
    if focus.sensed && opening.distance < least {
        let retreat = footwork::keep_distance(least + 0.5, 0.0, focus, actor, mind, facts, world);
        return Some(Ok(retreat.unwrap_or(Intent { face_at_rest: Some(actor.origin), ..Intent::REST })));
    }
    if opening.allows_shot && returning::is_held_back(actor.origin, mind, facts) {
        return Some(Ok(Intent { face_at_rest: Some(actor.origin), ..Intent::REST }));
    }
    (!opening.allows_shot).then(|| vantage::seek(focus, actor, mind, facts, world))?.map(Ok)
}
