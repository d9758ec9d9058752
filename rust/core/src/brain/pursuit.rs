//! Running after a target, or to where it was last sensed.

use super::opening::Opening;
use super::state::{Decision, Next};
use super::{Facts, Mind, StateId, attack, footwork, returning, ring, vantage};
use crate::World;
use crate::combat::Turn;
use crate::motion::{Goal, Intent, Progress};
use crate::senses::{Actor, Focus};

/// Closing in a little further than it must keeps a target that edges away within reach.
const APPROACH_RATIO: f32 = 0.85;
const IN_REACH: Next = (StateId::Attack, "the target is in reach");

fn is_in_reach(opening: &Opening, mind: &Mind, facts: &Facts) -> bool {
    let closing_in = facts.trip.progress == Progress::Moving && facts.rules.motion.run_speed > 0.0;
    mind.arsenal.can_fight(opening, if closing_in { APPROACH_RATIO } else { 1.0 }, &facts.rules.combat)
}

/// Where a pursuit that the game carries out leads, once it is over.
pub(super) fn end_of_replaced(mind: &mut Mind, facts: &Facts, world: &mut World) -> Option<Next> {
    let is_attacking = mind.order.as_ref().is_some_and(|errand| errand.target().is_some());
    let (focus, actor) = attack::target(mind, world).filter(|_| !is_attacking)?;
    let opening = Opening::of(&focus, actor, mind, facts, world);
    let turn = ring::ask_for_turn(&focus, actor, mind, facts, world);
    mind.footwork.is_waiting = matches!(turn, Turn::Waiting(_));
    (!mind.footwork.is_waiting && is_in_reach(&opening, mind, facts)).then_some(IN_REACH)
}

pub(super) fn update(mind: &mut Mind, facts: &Facts, world: &mut World) -> Decision {
    let Some((focus, actor)) = attack::target(mind, world) else { return Ok(Intent::REST) };
    let (body, motion, combat) = (facts.body, &facts.rules.motion, &facts.rules.combat);
    let at = if focus.sensed { actor.feet() } else { focus.memory.last_seen };
    let walking = motion.run_distance > 0.0 && at.distance(body.feet()) > motion.run_distance;
    let speed = if walking { motion.walk_speed } else { motion.run_speed };

    let is_near = actor.is_near(body, combat.longest_range(), 0.0);
    let turn = ring::ask_for_turn(&focus, actor, mind, facts, world);
    mind.footwork.is_waiting = matches!(turn, Turn::Waiting(_));
    if combat.max_attackers > 0 && !is_near {
        mind.footwork.approach.watch(turn, speed, facts, world);
    }
    if let Turn::Waiting(ahead) = turn {
        return Ok(ring::wait((ahead, speed), &focus, actor, mind, facts, world));
    }
    if (is_near || !focus.sensed)
        && let Some(decision) = engage(&focus, actor, mind, facts, world)
    {
        return decision;
    }
    let within = if focus.sensed { actor.contact_distance(body) } else { 0.3 };
    let goal = Goal { at, within, quarry: Some((focus.id, focus.sensed)) };
    Ok(Intent { face_at_rest: focus.sensed.then_some(at), ..Intent::go(goal, speed) })
}

/// What it does instead of running on, once the target may be within range.
fn engage(
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &mut World,
) -> Option<Decision> {
    let (opening, combat) = (Opening::of(focus, actor, mind, facts, world), &facts.rules.combat);
    if is_in_reach(&opening, mind, facts) {
        return Some(Err(IN_REACH));
    }
    let stand = Intent { face_at_rest: Some(actor.origin), ..Intent::REST };
    let has_vantage = mind.footwork.vantage.is_some();
    let least = mind.arsenal.ranges(combat).map_or(0.0, |ranges| ranges.0);
    if focus.sensed && opening.distance < least {
        let back = (!has_vantage)
            .then(|| footwork::keep_distance(least + 0.5, 0.0, focus, actor, mind, facts, world));
        return Some(Ok(back
            .flatten()
            .or_else(|| vantage::seek(focus, actor, mind, facts, world))
            .unwrap_or(stand)));
    }
    let is_held_back = opening.allows_shot && returning::is_held_back(actor.origin, mind, facts);
    // Too far for a blow and too near for a shot, it must go back if it cannot go on.
    let cannot_go_on = is_held_back
        || matches!(facts.trip.progress, Progress::Unreachable | Progress::Stuck | Progress::Arrived);
    let is_too_near = || mind.arsenal.options(combat).any(|attack| opening.distance < attack.ranges().0);
    let seeks = !opening.allows_shot || (has_vantage || cannot_go_on) && is_too_near();
    seeks
        .then(|| vantage::seek(focus, actor, mind, facts, world))
        .flatten()
        .or(is_held_back.then_some(stand))
        .map(Ok)
}
