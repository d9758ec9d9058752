//! Running after a target, or to where it was last sensed.

use super::{distance, duel, opening, ring, vantage, withdrawal};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::state::Decision;
use crate::locomotion::{Goal, Intent, Progress};
use crate::rules::attack::{AttackGeometry, LEAN, Turn};
use crate::rules::targeting::TargetMemory;
use crate::rules::transitions::Trigger;
use crate::world::actors::Actor;
use std::borrow::Cow;

/// It closes in to this share of its range, which keeps a target that edges away within reach.
const APPROACH_RATIO: f32 = 0.85;
/// It goes this near to where it last sensed a target, in metres.
const TRAIL_END_DISTANCE: f32 = 0.3;
/// It backs out of an attack's least range by this much, in metres.
const MIN_RANGE_MARGIN: f32 = 0.5;
/// From this near to a long target, it heads for the nearest side, in metres.
const OWN_SIDE_DISTANCE: f32 = 6.0;

const IN_REACH: Decision = Decision::Leave(Trigger::InReach);

fn is_in_reach(geometry: &AttackGeometry, blackboard: &Blackboard, context: &TickContext) -> bool {
    let closing_in = context.trip.progress == Progress::Moving && context.config.motion.run_speed > 0.0;
    blackboard.arsenal.can_fight(
        geometry,
        if closing_in { APPROACH_RATIO } else { 1.0 },
        &context.config.combat,
    )
}

/// Where a pursuit that the game carries out leads, once it is over.
pub(crate) fn end_of_replaced(blackboard: &mut Blackboard, context: &TickContext) -> Option<Decision> {
    let is_attacking = blackboard.ordered_target().is_some();
    let (target, ref actor) = blackboard.target(context).filter(|_| !is_attacking)?;
    let geometry = blackboard.geometry(&target, actor, context);
    let turn = ring::ask_for_token(&target, actor, blackboard, context);
    blackboard.footwork.is_waiting = matches!(turn, Turn::Waiting(_));
    (!blackboard.footwork.is_waiting
        && !blackboard.token.is_unanswered()
        && is_in_reach(&geometry, blackboard, context))
    .then_some(IN_REACH)
}

pub(crate) fn update(blackboard: &mut Blackboard, context: &TickContext) -> Decision {
    let Some((target, ref actor)) = blackboard.target(context) else { return Decision::REST };
    let (body, motion, combat) = (context.body, &context.config.motion, &context.config.combat);
    let at = if target.sensed { actor.feet() } else { target.memory.last_seen };
    let walking = motion.run_distance > 0.0 && at.distance(body.feet()) > motion.run_distance;
    let speed = if walking { motion.walk_speed } else { motion.run_speed };

    let is_near = actor.is_near(body, combat.longest_range().max(combat.melee_range() + LEAN), 0.0);
    let turn = ring::ask_for_token(&target, actor, blackboard, context);
    blackboard.footwork.is_waiting = matches!(turn, Turn::Waiting(_));
    if combat.max_attackers > 0 && !actor.is_near(body, combat.longest_range(), 0.0) {
        ring::watch_approach(turn, speed, blackboard, context);
    }
    if let Turn::Waiting(ahead) = turn {
        if let Some(decision) = withdrawal::update(&target, actor, blackboard, context) {
            return decision;
        }
        return Decision::Act(ring::wait((ahead, speed), &target, actor, blackboard, context));
    }
    if let Some(intent) = duel::bide(&target, actor, blackboard, context) {
        return Decision::Act(intent);
    }
    if (is_near || !target.sensed)
        && let Some(decision) = engage(&target, actor, blackboard, context)
    {
        return decision;
    }
    if let Some(decision) = withdrawal::update(&target, actor, blackboard, context) {
        return decision;
    }
    if let Some(place) = opening::towards(at, blackboard) {
        return Decision::Act(Intent { face_at_rest: Some(at), ..Intent::go(Goal::place(place), speed) });
    }
    let within = if target.sensed { actor.contact_distance(body) } else { TRAIL_END_DISTANCE };
    // From afar, all head for the same point of a long target, so that they can share a search.
    let is_far =
        matches!(actor, Cow::Owned(_)) && target.sensed && at.distance(body.feet()) > OWN_SIDE_DISTANCE;
    let place = is_far.then(|| context.actors.living(target.id)).flatten().map_or(at, Actor::feet);
    let goal = Goal::chase(target.id, place, target.sensed, within);
    Decision::Act(Intent { face_at_rest: target.sensed.then_some(at), ..Intent::go(goal, speed) })
}

/// What it does instead of running on, once the target may be within range.
fn engage(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Decision> {
    let (geometry, combat) = (blackboard.geometry(target, actor, context), &context.config.combat);
    let stand = Intent { face_at_rest: Some(actor.origin), ..Intent::REST };
    if is_in_reach(&geometry, blackboard, context) {
        // It might have to give way again in the next tick.
        return Some(if blackboard.token.is_unanswered() { Decision::Act(stand) } else { IN_REACH });
    }
    let has_vantage = blackboard.footwork.has_vantage();
    let least = blackboard.arsenal.ranges(combat).map_or(0.0, |ranges| ranges.0);
    if target.sensed && geometry.distance < least {
        let back = (!has_vantage).then(|| {
            distance::keep_distance(least + MIN_RANGE_MARGIN, 0.0, target, actor, blackboard, context)
        });
        return Some(Decision::Act(
            back.flatten().or_else(|| vantage::seek(target, actor, blackboard, context)).unwrap_or(stand),
        ));
    }
    if !geometry.allows_blast
        && combat.melee_range() == 0.0
        && geometry.distance <= combat.longest_range() * APPROACH_RATIO
    {
        return Some(Decision::Act(stand));
    }
    let is_held_back =
        geometry.allows_shot && blackboard.post.is_held_back(actor.origin, context.body, context.config);
    if is_held_back && context.trip.progress == Progress::Resting && !has_vantage && target.has_hit_lately() {
        return Some(withdrawal::give_up(target, blackboard));
    }
    // Too far for a melee attack and too near for a shot, it must go back if it cannot go on.
    let cannot_go_on = is_held_back
        || matches!(context.trip.progress, Progress::Unreachable | Progress::Stuck | Progress::Arrived);
    if cannot_go_on && target.sensed && !target.chest_is_clear() && combat.melee_range() > 0.0 {
        opening::ask(blackboard, context);
    }
    let is_too_near =
        || blackboard.arsenal.options(combat).any(|attack| geometry.distance < attack.ranges().0);
    let seeks = !geometry.allows_shot || (has_vantage || cannot_go_on) && is_too_near();
    seeks
        .then(|| vantage::seek(target, actor, blackboard, context))
        .flatten()
        .or(is_held_back.then_some(stand))
        .map(Decision::Act)
}

#[cfg(test)]
mod tests {
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn it_runs_round_a_wall_by_the_shortest_way() {
        let (mut world, mut config) =
            (TestWorld::new(60.0, &[wall(0.0, -5.0, 20.0, 1.0, 3.0)]), keen_sentry());
        config.senses.requires_line_of_sight = false;
        world.add_player(point(0.0, -10.0));
        let hunter = world.add_agent(Vec3::ZERO, config);
        world.until_state(hunter, StateId::Pursuit, 0.3);
        // The taut path is 24.5 m, less the last 1.7.
        assert_within(world.until(8.0, |world| world.state(hunter) == StateId::Attack), 5.65..=5.9);
    }

    #[test]
    fn it_heads_for_where_a_hidden_target_was_last_seen() {
        let mut world = TestWorld::new(60.0, &[wall(6.0, -4.0, 0.5, 16.0, 3.0)]);
        let (player, hunter) = (world.add_player(point(0.0, -9.0)), world.add_agent(Vec3::ZERO, sentry()));
        world.until_state(hunter, StateId::Pursuit, 0.3);
        world.move_player(player, point(8.0, -4.0));
        world.run(2.7);
        assert_eq!(
            (world.brain(hunter).senses_target(), world.brain(hunter).target()),
            (false, Some(player))
        );
        assert_within(world.position(hunter).distance(point(0.0, -9.0)), 0.0..=0.5);
    }

    #[test]
    fn it_backs_out_of_its_least_range() {
        let mut world = TestWorld::new(60.0, &[]);
        world.add_player(point(0.0, -1.5));
        let shooter = world.add_agent(Vec3::ZERO, sentry_with(|config| config.combat.basic = bow(5.0, 9.0)));
        world.until(2.0, |world| !world.attacks_of(shooter).is_empty());
        assert_within(world.position(shooter).distance(point(0.0, -1.5)), 5.0..=6.0);
    }
}
