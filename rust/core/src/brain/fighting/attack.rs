//! Facing the target, and choosing the moment to attack.

use super::swinging::{self, Opening};
use super::{circling, distance, duel, following, making_room, ring};
use crate::base::math::{flat, forward_of};
use crate::brain::blackboard::{Blackboard, Occurrence};
use crate::brain::context::TickContext;
use crate::brain::state::Decision;
use crate::locomotion::Intent;
use crate::rules::attack::{AttackGeometry, Swing, Turn};
use crate::rules::targeting::TargetMemory;
use crate::world::actors::Actor;

/// A swing starts once the target is within about 30 degrees of straight ahead.
const FACING_COSINE: f32 = 0.86;
/// A target that is this near counts as ahead, whichever way it lies, in metres.
const FACING_SLACK: f32 = 0.05;
/// A swing under way keeps its token for at least this many more ticks.
const LEAST_TOKEN_TICKS: f32 = 2.0;

const GIVE_WAY: Decision = Decision::finished("waits for its turn to attack");
const OUT_OF_REACH: Decision = Decision::finished("the target is out of reach");
const MISSED: Decision = Decision::finished("missed: the target left during the wind-up");

/// Keeps up the token of an attack that the game carries out, and says when it is over.
pub(crate) fn end_of_replaced(blackboard: &mut Blackboard, context: &TickContext) -> Option<Decision> {
    let (target, ref actor) = blackboard.target(context).filter(|_| !blackboard.swing.is_under_way())?;
    let geometry = blackboard.geometry(&target, actor, context);
    if matches!(ring::ask_for_token(&target, actor, blackboard, context), Turn::Waiting(_)) {
        return Some(GIVE_WAY);
    }
    (blackboard.order.is_none() && !blackboard.arsenal.can_fight(&geometry, 1.0, &context.config.combat))
        .then_some(OUT_OF_REACH)
}

/// Whether a wind-up may end in this tick, so that the line to the target has to be fresh.
#[inline]
pub(crate) fn may_release(is_attacking: bool, blackboard: &Blackboard, context: &TickContext) -> bool {
    match blackboard.swing {
        Swing::WindingUp { time_left, .. } => context.is_due(time_left - context.delta),
        _ => {
            is_attacking
                && context.is_due(blackboard.arsenal.cooldown)
                && context.config.combat.attacks().iter().any(|attack| context.is_due(attack.windup))
        }
    }
}

pub(crate) fn update(blackboard: &mut Blackboard, context: &TickContext) -> Decision {
    let Some((target, ref actor)) = blackboard.target(context) else { return Decision::REST };
    // Whoever hears that one attack of a combo has finished can still ask for its name.
    if advance_swing(blackboard, context) {
        return Decision::Act(stand(&target, actor));
    }
    if blackboard.swing == Swing::Waiting
        && let Some(decision) = between_swings(&target, actor, blackboard, context)
    {
        return decision;
    }
    if !carry_on(&target, actor, blackboard, context) {
        return MISSED;
    }
    if let Some(intent) = swinging::posture(target.id, blackboard, context) {
        return Decision::Act(intent);
    }
    let moves = context.config.tactics.attacks_while_moving;
    let footwork = moves.then(|| circling::footwork(&target, actor, blackboard, context)).flatten();
    Decision::Act(footwork.unwrap_or_else(|| stand(&target, actor)))
}

/// For a state that moves the body itself. Without `may_shoot` it only throws. Returns whether an attack started.
pub(crate) fn on_the_move(may_shoot: bool, blackboard: &mut Blackboard, context: &TickContext) -> bool {
    let Some((target, ref actor)) = blackboard.target(context) else { return false };
    advance_swing(blackboard, context);
    let is_ready = blackboard.swing == Swing::Waiting && context.is_due(blackboard.arsenal.cooldown);
    if is_ready {
        let mut geometry = blackboard.geometry(&target, actor, context);
        geometry.allows_shot &= may_shoot;
        (geometry.allows_charge, geometry.allows_leap) = (false, false);
        if blackboard.arsenal.can_fight(&geometry, 1.0, &context.config.combat)
            && (ring::ask_for_token(&target, actor, blackboard, context) == Turn::Mine
                || blackboard.arsenal.is_in_combo())
        {
            start_swing(&geometry, &target, actor, blackboard, context);
        }
    }
    let has_started = is_ready && blackboard.swing.is_under_way();
    carry_on(&target, actor, blackboard, context);
    has_started
}

/// Ends a wind-up that is due. Returns false if that missed.
fn carry_on(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> bool {
    if blackboard.swing.is_under_way() {
        blackboard.token.spend(blackboard.arsenal.cooldown.max(context.delta * LEAST_TOKEN_TICKS));
    }
    let opening = |blackboard: &Blackboard| {
        let (geometry, body) = (blackboard.geometry(target, actor, context), context.body);
        let uses_hitbox = body.has_hitbox && !body.is_under(actor.origin) && !geometry.leans();
        Some(Opening { geometry, suits_hitbox: uses_hitbox.then(|| target.chest_is_clear()) })
    };
    swinging::carry_on(target.id, opening, blackboard, context)
}

fn stand(target: &TargetMemory, actor: &Actor) -> Intent {
    Intent { face_at_rest: Some(known_origin(target, actor)), holds_ground: true, ..Intent::REST }
}

fn known_origin(target: &TargetMemory, actor: &Actor) -> glam::Vec3 {
    if target.sensed { actor.origin } else { target.memory.last_seen }
}

/// As [`swinging::advance`].
fn advance_swing(blackboard: &mut Blackboard, context: &TickContext) -> bool {
    let (combat, arsenal) = (&context.config.combat, &mut blackboard.arsenal);
    if blackboard.swing == Swing::Arriving {
        if combat.starts_on_cooldown && arsenal.cooldown <= -combat.cooldown && !arsenal.is_in_combo() {
            arsenal.cooldown = combat.cooldown;
        }
        blackboard.swing = Swing::Waiting;
    }
    swinging::advance(blackboard, context)
}

/// `None` stands its ground, and may have started a swing.
fn between_swings(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Decision> {
    if let Some(intent) = duel::bide(target, actor, blackboard, context) {
        let turn = ring::ask_for_token(target, actor, blackboard, context);
        return Some(if matches!(turn, Turn::Waiting(_)) { GIVE_WAY } else { Decision::Act(intent) });
    }
    let combat = &context.config.combat;
    let geometry = blackboard.geometry(target, actor, context);
    if !blackboard.arsenal.can_fight(&geometry, 1.0, combat) {
        return Some(OUT_OF_REACH);
    }
    let turn = ring::ask_for_token(target, actor, blackboard, context);
    if matches!(turn, Turn::Waiting(_)) {
        return Some(GIVE_WAY);
    }
    if let Some(walk) =
        blackboard.way_out_of_target(context).or_else(|| making_room::walk(actor, blackboard, context))
    {
        return Some(Decision::Act(walk));
    }
    let is_due = (turn == Turn::Mine || blackboard.arsenal.is_in_combo())
        && context.is_due(blackboard.arsenal.cooldown);
    let lunges = context.config.tactics.attacks_while_moving;
    match following::keep_up(&geometry, target, actor, blackboard, context) {
        Some((follow, would_miss)) if would_miss && !lunges || !is_due => return Some(Decision::Act(follow)),
        None if !is_due && lunges => return None,
        None if !is_due => {
            return distance::between_attacks(&geometry, target, actor, blackboard, context)
                .map(Decision::Act);
        }
        _ => {}
    }
    start_swing(&geometry, target, actor, blackboard, context);
    None
}

/// Unless it has yet to face the target, or no attack suits.
fn start_swing(
    geometry: &AttackGeometry,
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) {
    let (combat, offset) = (&context.config.combat, flat(known_origin(target, actor) - context.body.origin));
    let offset = if context.config.motion.is_on_ledges() { offset.with_y(0.0) } else { offset };
    let is_ahead = forward_of(context.body.yaw).dot(offset) >= offset.length() * FACING_COSINE - FACING_SLACK;
    if !(is_ahead || context.body.is_under(actor.origin)) {
        return;
    }
    let verdicts = blackboard.arsenal.judge(geometry, combat);
    let drawn = blackboard.arsenal.draw(geometry, combat, &mut blackboard.random);
    blackboard
        .note(Occurrence::Attack { verdicts: verdicts.with_choice(drawn), count: drawn.is_some().into() });
    if let Some(index) = drawn {
        swinging::start(
            index,
            target.id,
            offset.normalize_or(forward_of(context.body.yaw)),
            blackboard,
            context,
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    #[test]
    fn it_hits_once_a_swing_at_the_end_of_the_wind_up() {
        let mut world = TestWorld::new(60.0, &[]);
        world.add_player(point(0.0, -6.0));
        let fighter = world.add_agent(Vec3::ZERO, sentry());
        world.until_state(fighter, StateId::Attack, 2.0);
        world.run(2.5);
        let (swings, hits) = (world.attacks_of(fighter), world.hits().collect::<Vec<_>>());
        assert_eq!((swings.len(), hits.len()), (3, 3));
        assert_within(hits[0].0 - swings[0], 0.29..=0.31);
        assert_within(swings[2] - swings[0], 1.99..=2.01);
    }

    #[test]
    fn it_turns_before_it_swings() {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), keen_sentry());
        config.motion.turn_speed = 90.0;
        world.add_player(point(0.0, 1.5));
        let fighter = world.add_agent(Vec3::ZERO, config);
        world.until(2.5, |world| !world.attacks_of(fighter).is_empty());
        assert_within(world.agent(fighter).body.yaw.to_degrees().abs(), 145.0..=155.0);
    }

    #[test]
    fn a_target_that_leaves_in_the_wind_up_is_missed_then_chased() {
        let mut world = TestWorld::new(60.0, &[]);
        let (player, fighter) = (world.add_player(point(0.0, -1.5)), world.add_agent(Vec3::ZERO, sentry()));
        world.until(0.3, |world| !world.attacks_of(fighter).is_empty());
        world.move_player(player, point(0.0, -6.0));
        assert_within(world.until(0.4, |world| world.state(fighter) == StateId::Pursuit), 0.29..=0.31);
        assert_eq!(world.hits().count(), 0);
        world.until(2.0, |world| world.hits().count() == 1);
    }

    #[test]
    fn stepping_in_and_out_does_not_reset_the_cooldown() {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), sentry());
        (config.combat.cooldown, config.motion.run_speed) = (2.0, 0.0);
        let (player, fighter) = (world.add_player(point(0.0, -1.5)), world.add_agent(Vec3::ZERO, config));
        world.run_with(9.0, |world| {
            world.move_player(player, point(0.0, if world.time % 0.2 < 0.1 { -1.5 } else { -4.0 }))
        });
        let swings = world.attacks_of(fighter);
        assert_within(swings.len(), 4..=5);
        swings.windows(2).for_each(|pair| assert_within(pair[1] - pair[0], 1.99..=2.25));
    }

    #[test]
    fn one_that_senses_through_walls_does_not_swing_through_them() {
        let mut world = TestWorld::new(60.0, &[wall(0.0, -0.75, 60.0, 0.1, 3.0)]);
        world.add_player(point(0.0, -1.5));
        let fighter =
            world.add_agent(Vec3::ZERO, sentry_with(|config| config.senses.requires_line_of_sight = false));
        world.run(2.0);
        assert_eq!(world.states_of(fighter), [StateId::Pursuit]);
    }
}
