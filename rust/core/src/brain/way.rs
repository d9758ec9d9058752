//! Which way a fighter can step without losing anything by it.

use super::opening::endangers_ally;
use super::{Facts, Mind, returning};
use crate::World;
use crate::math::{at_height, flat};
use crate::senses::{Actor, Focus};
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
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &mut World,
) -> Option<Vec2> {
    let (body, rules) = (facts.body, facts.rules);
    let last = &mut mind.footwork.last_way;
    last.time_left -= world.delta;
    if last.time_left > 0.0 && last.wished.dot(wished) > 0.9 {
        return last.found;
    }
    let found = turns.iter().map(|turn| Vec2::from_angle(*turn).rotate(wished)).find(|way| {
        let step = at_height(*way * ROOM_TO_STEP, 0.0);
        let is_allowed = world.terrain.has_floor_along(facts.spot, flat(step), body.layers)
            && returning::within_leash(mind.home, &mind.route, body.feet() + step, 0.0, rules);
        let keeps_line = |share: f32| {
            let eyes = body.eyes() + step * share;
            focus.visible_part.map(|part| actor.chest() + part).is_none_or(|aim| {
                world.rays.is_clear(eyes, aim, rules.senses.sight_mask)
                    && !endangers_ally(eyes, aim, focus, mind, facts, world)
            })
        };
        is_allowed && [1.0, 0.5].into_iter().all(keeps_line)
    });
    let time_left = (ROOM_TO_STEP * 0.4 / rules.motion.run_speed).min(0.25);
    mind.footwork.last_way = Way { wished, found, time_left };
    found
}
