//! Running after a target, or to where it was last sensed.

use super::attack_geometry::AttackGeometry;
use super::blackboard::Blackboard;
use super::state::{Decision, Next, StateId};
use super::{TickContext, attack, footwork, returning, ring, vantage};
use crate::agent::World;
use crate::combat::Turn;
use crate::locomotion::{Goal, Intent, Progress};
use crate::perception::{Actor, TargetMemory};

/// Closing in a little further than it must keeps a target that edges away within reach.
const APPROACH_RATIO: f32 = 0.85;
const IN_REACH: Next = (StateId::Attack, "the target is in reach");

fn is_in_reach(geometry: &AttackGeometry, blackboard: &Blackboard, context: &TickContext) -> bool {
    let closing_in = context.trip.progress == Progress::Moving && context.config.motion.run_speed > 0.0;
    blackboard.arsenal.can_fight(
        geometry,
        if closing_in { APPROACH_RATIO } else { 1.0 },
        &context.config.combat,
    )
}

/// Where a pursuit that the game carries out leads, once it is over.
pub(super) fn end_of_replaced(
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Next> {
    let is_attacking = blackboard.order.as_ref().is_some_and(|active| active.target().is_some());
    let (focus, actor) = attack::target(blackboard, world).filter(|_| !is_attacking)?;
    let geometry = AttackGeometry::of(&focus, actor, blackboard, context, world);
    let turn = ring::ask_for_turn(&focus, actor, blackboard, context, world);
    blackboard.footwork.is_waiting = matches!(turn, Turn::Waiting(_));
    (!blackboard.footwork.is_waiting && is_in_reach(&geometry, blackboard, context)).then_some(IN_REACH)
}

pub(super) fn update(blackboard: &mut Blackboard, context: &TickContext, world: &mut World) -> Decision {
    let Some((focus, actor)) = attack::target(blackboard, world) else { return Ok(Intent::REST) };
    let (body, motion, combat) = (context.body, &context.config.motion, &context.config.combat);
    let at = if focus.sensed { actor.feet() } else { focus.memory.last_seen };
    let walking = motion.run_distance > 0.0 && at.distance(body.feet()) > motion.run_distance;
    let speed = if walking { motion.walk_speed } else { motion.run_speed };

    let is_near = actor.is_near(body, combat.longest_range(), 0.0);
    let turn = ring::ask_for_turn(&focus, actor, blackboard, context, world);
    blackboard.footwork.is_waiting = matches!(turn, Turn::Waiting(_));
    if combat.max_attackers > 0 && !is_near {
        blackboard.footwork.approach.watch(turn, speed, context, world);
    }
    if let Turn::Waiting(ahead) = turn {
        return Ok(ring::wait((ahead, speed), &focus, actor, blackboard, context, world));
    }
    if (is_near || !focus.sensed)
        && let Some(decision) = engage(&focus, actor, blackboard, context, world)
    {
        return decision;
    }
    let within = if focus.sensed { actor.contact_distance(body) } else { 0.3 };
    let goal = Goal { at, within, quarry: Some((focus.id, focus.sensed)) };
    Ok(Intent { face_at_rest: focus.sensed.then_some(at), ..Intent::go(goal, speed) })
}

/// What it does instead of running on, once the target may be within range.
fn engage(
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Decision> {
    let (geometry, combat) =
        (AttackGeometry::of(focus, actor, blackboard, context, world), &context.config.combat);
    if is_in_reach(&geometry, blackboard, context) {
        return Some(Err(IN_REACH));
    }
    let stand = Intent { face_at_rest: Some(actor.origin), ..Intent::REST };
    let has_vantage = blackboard.footwork.vantage.is_some();
    let least = blackboard.arsenal.ranges(combat).map_or(0.0, |ranges| ranges.0);
    if focus.sensed && geometry.distance < least {
        let back = (!has_vantage)
            .then(|| footwork::keep_distance(least + 0.5, 0.0, focus, actor, blackboard, context, world));
        return Some(Ok(back
            .flatten()
            .or_else(|| vantage::seek(focus, actor, blackboard, context, world))
            .unwrap_or(stand)));
    }
    let is_held_back = geometry.allows_shot && returning::is_held_back(actor.origin, blackboard, context);
    // Too far for a blow and too near for a shot, it must go back if it cannot go on.
    let cannot_go_on = is_held_back
        || matches!(context.trip.progress, Progress::Unreachable | Progress::Stuck | Progress::Arrived);
    let is_too_near =
        || blackboard.arsenal.options(combat).any(|attack| geometry.distance < attack.ranges().0);
    let seeks = !geometry.allows_shot || (has_vantage || cannot_go_on) && is_too_near();
    seeks
        .then(|| vantage::seek(focus, actor, blackboard, context, world))
        .flatten()
        .or(is_held_back.then_some(stand))
        .map(Ok)
}
