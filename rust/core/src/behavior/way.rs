//! Which way a fighter can step without losing anything by it.

use super::attack_geometry::endangers_ally;
use super::blackboard::Blackboard;
use super::{TickContext, returning};
use crate::agent::World;
use crate::math::{at_height, flat};
use crate::perception::{Actor, TargetMemory};
use glam::Vec2;

const ROOM_TO_STEP: f32 = 1.0;

/// Finding a way takes rays, so the answer is kept for a moment.
#[derive(Default)]
pub(super) struct Way {
    wished: Vec2,
    found: Option<Vec2>,
    time_left: f32,
}

/// The first of these turns of a direction that has floor, is inside its leash, and keeps its line to
/// the target.
pub(super) fn find_way(
    (wished, turns): (Vec2, &[f32]),
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Vec2> {
    let (body, config) = (context.body, context.config);
    let last = &mut blackboard.footwork.last_way;
    last.time_left -= world.delta;
    if last.time_left > 0.0 && last.wished.dot(wished) > 0.9 {
        return last.found;
    }
    let found = turns.iter().map(|turn| Vec2::from_angle(*turn).rotate(wished)).find(|way| {
        let step = at_height(*way * ROOM_TO_STEP, 0.0);
        let is_allowed = world.terrain.has_floor_along(context.spot, flat(step), body.layers)
            && returning::within_leash(blackboard.home, &blackboard.route, body.feet() + step, 0.0, config);
        let keeps_line = |share: f32| {
            let eyes = body.eyes() + step * share;
            focus.visible_part.map(|part| actor.chest() + part).is_none_or(|aim| {
                world.rays.is_clear(eyes, aim, config.senses.sight_mask)
                    && !endangers_ally(eyes, aim, focus, blackboard, context, world)
            })
        };
        is_allowed && [1.0, 0.5].into_iter().all(keeps_line)
    });
    let time_left = (ROOM_TO_STEP * 0.4 / config.motion.run_speed).min(0.25);
    blackboard.footwork.last_way = Way { wished, found, time_left };
    found
}
