//! Asking for an attack token, and waiting for it in a ring round the target.

use super::distance::{keep_distance, preferred_distance};
use super::sidestep;
use crate::base::math::flat;
use crate::brain::blackboard::{Blackboard, Positioning};
use crate::brain::context::TickContext;
use crate::locomotion::{Intent, Progress};
use crate::rules::attack::{LEAN, Turn};
use crate::rules::targeting::TargetMemory;
use crate::world::actors::Actor;
use glam::Vec2;
use std::f32::consts::TAU;

/// Those who come this near to the ring join the queue, and its rows reach no further. In metres.
const QUEUE_DEPTH: f32 = 8.0;
/// The share of the ring that is filled. The gaps are for those who get a token.
const RING_FILL: f32 = 0.5;
/// How far from its row one who waits may stand, in metres.
const RING_SLACK: f32 = 0.5;
/// It is held up if it makes less than this share of its speed for this many seconds.
const LEAST_PACE: f32 = 0.35;
const TRIAL_TIME: f32 = 1.0;

/// A shooter waits at this share of its range.
const WAITING_RANGE_RATIO: f32 = 0.8;
/// A token is kept for this many seconds, and this many times the walk to the target, beside its cooldown.
const TOKEN_PATIENCE: f32 = 2.0;
const WALK_IN_RATIO: f32 = 2.0;
/// The distance between two rows of the ring, in widths of a body.
const ROW_SPACING: f32 = 1.5;
/// The share of its walking speed at which it moves along the ring.
const SHUFFLE_PACE: f32 = 0.75;
/// The pressure of its neighbours at which it sets off, and at which it stops. One that touches it gives 1.
const SHUFFLE_PRESSURES: (f32, f32) = (0.25, 0.05);
/// The walk to the target is timed at no less than this, in metres a second.
const LEAST_ASSUMED_SPEED: f32 = 0.5;

/// Someone who cannot get past the others must not use up the tokens of those who can.
pub(crate) fn watch_approach(turn: Turn, speed: f32, blackboard: &mut Blackboard, context: &TickContext) {
    let (start, time) = &mut blackboard.footwork.positioning().approach;
    let is_trying = turn == Turn::Mine && context.trip.progress != Progress::Unreachable;
    if !is_trying || start.distance(context.body.origin) > speed * LEAST_PACE * TRIAL_TIME {
        (*start, *time) = (context.body.origin, 0.0);
    }
    *time += context.delta;
    if *time > TRIAL_TIME {
        blackboard.token.set_aside();
    }
}

fn ring_radius(context: &TickContext) -> f32 {
    let combat = &context.config.combat;
    let shoots = combat.longest_range() > combat.melee_range();
    match preferred_distance(context) {
        preferred if shoots && preferred > 0.0 => preferred,
        _ if shoots => combat.longest_range() * WAITING_RANGE_RATIO,
        _ => combat.melee_range() + combat.waiting_gap,
    }
}

#[inline]
pub(crate) fn ask_for_token(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Turn {
    let combat = &context.config.combat;
    if combat.max_attackers == 0 {
        return Turn::Mine;
    }
    let distance = actor.origin.distance(context.body.origin);
    if !target.sensed && target.visible_part.is_none()
        || distance > ring_radius(context).max(combat.longest_range()) + QUEUE_DEPTH
    {
        return Turn::Spent;
    }
    let reach = blackboard.arsenal.ranges(combat).map_or(0.0, |ranges| ranges.1);
    let walk_in = (distance - reach).max(0.0) / context.config.motion.run_speed.max(LEAST_ASSUMED_SPEED);
    let patience = TOKEN_PATIENCE + combat.cooldown + WALK_IN_RATIO * walk_in;
    let is_in_reach = actor.is_near(context.body, reach, 0.0)
        || actor.is_near(context.body, reach + LEAN, 0.0)
            && blackboard.geometry(target, actor, context).leans();
    blackboard.token.ask(
        (context.body.id, target.id),
        combat.max_attackers,
        patience,
        is_in_reach,
        context.tokens,
    )
}

/// Those whose turn is furthest off stand in the outer rows.
pub(crate) fn wait(
    (ahead, speed): (u32, f32),
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Intent {
    let (inner, width) =
        (ring_radius(context), context.body.shape.half_width() * 2.0 + context.config.motion.spacing);
    let (mut radius, mut ahead) = (inner, ahead as f32);
    while ahead >= (radius * TAU * RING_FILL / width).max(1.0)
        && radius + width * ROW_SPACING < inner + QUEUE_DEPTH - RING_SLACK
    {
        ahead -= (radius * TAU * RING_FILL / width).max(1.0);
        radius += width * ROW_SPACING;
    }
    let stand = Intent { face_at_rest: Some(actor.origin), ..Intent::REST };
    keep_distance(radius, RING_SLACK, target, actor, blackboard, context)
        .map(|intent| Intent { speed: intent.speed.min(speed), ..intent })
        .or_else(|| {
            let positioning = blackboard.footwork.positioning();
            let along = make_room(width / RING_FILL, target, actor, positioning, context)?;
            let shuffle = Intent { speed: context.config.motion.walk_speed * SHUFFLE_PACE, ..stand };
            sidestep::step(&mut positioning.ring_step, along, shuffle, context)
        })
        .unwrap_or(stand)
}

/// The way along the ring that leads from its neighbours, which spreads the ring out and opens
/// it for whoever comes through.
fn make_room(
    room: f32,
    target: &TargetMemory,
    actor: &Actor,
    positioning: &mut Positioning,
    context: &TickContext,
) -> Option<Vec2> {
    let (body, mut pressure) = (context.body, 0.0);
    let along = flat(body.origin - actor.origin).normalize_or(Vec2::X).perp();
    context.crowd.for_each_near(flat(body.origin), room, |other, offset| {
        if other.id != body.id
            && other.id != target.id
            && (other.feet_height - body.feet().y).abs() < body.shape.height
        {
            pressure -= offset.dot(along).signum() * (1.0 - offset.length() / room).max(0.0);
        }
    });
    // It goes on for longer than it takes to set it off, so that it does not shuffle on the spot.
    let goes =
        pressure.abs() > SHUFFLE_PRESSURES.0 || pressure * positioning.ring_direction > SHUFFLE_PRESSURES.1;
    positioning.ring_direction = if goes { pressure.signum() } else { 0.0 };
    goes.then_some(along * positioning.ring_direction)
}

#[cfg(test)]
mod tests {
    use crate::config::Config;
    use crate::config::StateId;
    use crate::testing::*;
    use glam::Vec3;

    fn one_at_a_time() -> Config {
        sentry_with(|config| config.combat.max_attackers = 1)
    }

    #[test]
    fn a_token_is_passed_on_when_its_holder_cannot_use_it_or_dies() {
        let (mut world, mut rooted) = (TestWorld::new(60.0, &[]), one_at_a_time());
        rooted.motion.run_speed = 0.0;
        world.add_player(Vec3::ZERO);
        let lame = world.add_agent(point(0.0, 3.0), rooted);
        world.run(0.3);
        let second = world.add_agent(point(2.0, 5.0), one_at_a_time());
        world.run(0.4);
        assert!(world.brain(second).is_waiting_for_turn());
        world.until_state(second, StateId::Attack, 3.0);
        world.game.sim.remove_agent(lame);
        let third = world.add_agent(point(-2.0, 5.0), one_at_a_time());
        world.damage(second, 1000.0, None);
        world.until_state(third, StateId::Attack, 2.0);
    }

    #[test]
    fn those_who_wait_stay_within_their_lose_range() {
        for (range, visibility) in [(20.0, 1.0), (15.0, 1.0), (15.0, 0.7)] {
            let (mut world, mut config) = (TestWorld::new(60.0, &[]), one_at_a_time());
            config.combat.basic = bow(0.0, range);
            let player = world.add_player(Vec3::ZERO);
            world.actor(player).visibility = visibility;
            let shooters = [-3.0, -1.0, 1.0, 3.0].map(|x| world.add_agent(point(x, 5.0), config.clone()));
            world.run(24.0);
            shooters.iter().for_each(|shooter| assert_within(world.attacks_of(*shooter).len(), 4..=6));
        }
    }
}
