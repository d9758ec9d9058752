//! Asking for a turn to attack, and waiting for it in a ring round the target.

use super::TickContext;
use super::blackboard::Blackboard;
use super::footwork::{keep_distance, preferred_distance};
use super::way::find_way;
use crate::agent::World;
use crate::combat::Turn;
use crate::locomotion::{Gait, Go, Intent, Progress};
use crate::math::flat;
use crate::perception::{Actor, TargetMemory};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// Those who come this near to the ring join the queue, and its rows reach no further.
const QUEUE_DEPTH: f32 = 8.0;
/// The ring keeps gaps, for those whose turn it is.
const RING_FILL: f32 = 0.5;
const RING_SLACK: f32 = 0.5;
/// It is held up if it makes less than this share of its speed for this long.
const LEAST_PACE: f32 = 0.35;
const TRIAL_TIME: f32 = 1.0;

/// How the walk in from the ring is going.
#[derive(Default)]
pub(super) struct Approach {
    start: Vec3,
    time: f32,
}

impl Approach {
    /// Someone who cannot get past the others must not use up the turns of those who can.
    pub fn watch(&mut self, turn: Turn, speed: f32, context: &TickContext, world: &mut World) {
        let is_trying = turn == Turn::Mine && context.trip.progress != Progress::Unreachable;
        if !is_trying || self.start.distance(context.body.origin) > speed * LEAST_PACE * TRIAL_TIME {
            (self.start, self.time) = (context.body.origin, 0.0);
        }
        self.time += world.delta;
        if self.time > TRIAL_TIME {
            world.turns.set_aside(context.body.id);
        }
    }
}

fn ring_radius(context: &TickContext) -> f32 {
    let combat = &context.config.combat;
    let shoots = combat.longest_range() > combat.melee_range();
    match preferred_distance(context) {
        preferred if shoots && preferred > 0.0 => preferred,
        _ if shoots => combat.longest_range() * 0.8,
        _ => combat.melee_range() + combat.waiting_gap,
    }
}

#[inline]
pub(super) fn ask_for_turn(
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Turn {
    let combat = &context.config.combat;
    if combat.max_attackers == 0 {
        return Turn::Mine;
    }
    let distance = actor.origin.distance(context.body.origin);
    if !focus.sensed && focus.visible_part.is_none()
        || distance > ring_radius(context).max(combat.longest_range()) + QUEUE_DEPTH
    {
        return Turn::Spent;
    }
    let reach = blackboard.arsenal.ranges(combat).map_or(0.0, |ranges| ranges.1);
    let walk_in = (distance - reach).max(0.0) / context.config.motion.run_speed.max(0.5);
    let patience = 2.0 + combat.cooldown + 2.0 * walk_in;
    world.turns.ask(
        context.body.id,
        focus.id,
        combat.max_attackers,
        patience,
        actor.is_near(context.body, reach, 0.0),
    )
}

/// Those whose turn is furthest off stand in the outer rows.
pub(super) fn wait(
    (ahead, speed): (u32, f32),
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Intent {
    let (inner, width) =
        (ring_radius(context), context.body.shape.radius * 2.0 + context.config.motion.spacing);
    let (mut radius, mut ahead) = (inner, ahead as f32);
    while ahead >= (radius * TAU * RING_FILL / width).max(1.0)
        && radius + width * 1.5 < inner + QUEUE_DEPTH - RING_SLACK
    {
        ahead -= (radius * TAU * RING_FILL / width).max(1.0);
        radius += width * 1.5;
    }
    let stand = Intent { face_at_rest: Some(actor.origin), ..Intent::REST };
    keep_distance(radius, RING_SLACK, focus, actor, blackboard, context, world)
        .map(|intent| Intent { speed: intent.speed.min(speed), ..intent })
        .or_else(|| {
            let along = make_room(width / RING_FILL, focus, actor, blackboard, context, world)?;
            Some(Intent {
                go: Go::Along(along),
                speed: context.config.motion.walk_speed * 0.75,
                gait: Gait::Strafing,
                ..stand
            })
        })
        .unwrap_or(stand)
}

/// The way along the ring that leads from its neighbours, which spreads the ring out and opens
/// it for whoever comes through.
fn make_room(
    room: f32,
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Vec2> {
    let (body, mut pressure) = (context.body, 0.0);
    let along = flat(body.origin - actor.origin).normalize_or(Vec2::X).perp();
    world.crowd.for_each_near(flat(body.origin), room, |other, offset| {
        if other.id != body.id
            && other.id != focus.id
            && (other.feet_height - body.feet().y).abs() < body.shape.height
        {
            pressure -= offset.dot(along).signum() * (1.0 - offset.length() / room).max(0.0);
        }
    });
    // It goes on for longer than it takes to set it off, so that it does not shuffle on the spot.
    let last = blackboard.footwork.shuffle;
    blackboard.footwork.shuffle =
        if pressure.abs() > 0.25 || pressure * last > 0.05 { pressure.signum() } else { 0.0 };
    let way = along * blackboard.footwork.shuffle;
    (way != Vec2::ZERO).then(|| find_way((way, &[0.0]), focus, actor, blackboard, context, world))?
}
