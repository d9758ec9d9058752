//! Moving to where a shot is clear, and in range.

use super::attack_geometry::endangers_ally;
use super::blackboard::Blackboard;
use super::{TickContext, returning};
use crate::agent::World;
use crate::config::{Attack, AttackType};
use crate::locomotion::{Gait, Goal, Intent};
use crate::math::{at_height, flat};
use crate::perception::{Actor, TargetMemory};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

const INTERVAL: f32 = 1.0;
const STEPS: [f32; 3] = [1.5, 3.0, 6.0];
const DIRECTIONS: usize = 8;

/// A step aside that would give a shooter a clear line to where it believes its target is.
pub(super) fn seek(
    focus: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Intent> {
    let combat = &context.config.combat;
    let is_ready_shot = |(index, attack): &(usize, &Attack)| {
        attack.kind != AttackType::Melee && blackboard.arsenal.is_ready(*index)
    };
    let shots = combat.attacks().iter().enumerate().filter(is_ready_shot);
    let (least, range) = Attack::span(shots.map(|shot| shot.1))?;
    // Someone who went behind cover is a step further on than where they were last seen.
    let remembered =
        focus.memory.last_seen + at_height(focus.memory.velocity.clamp_length_max(2.0) * 0.5, 0.0);
    let chest = actor.chest() - actor.feet() + if focus.sensed { actor.feet() } else { remembered };
    if chest.distance(context.body.eyes()) > range {
        return None;
    }
    blackboard.footwork.vantage_in -= world.delta;
    let has_arrived = blackboard.footwork.vantage.is_some_and(|at| context.trip.has_ended_at(at));
    if (has_arrived
        || blackboard.footwork.vantage.is_none() && blackboard.footwork.vantage_in <= 0.0
        || blackboard.footwork.vantage_in <= -2.0)
        && world.terrain.can_search()
    {
        blackboard.footwork.vantage = find(chest, (least, range), focus, blackboard, context, world);
        blackboard.footwork.vantage_in = INTERVAL;
    }
    let go = Intent::go(Goal::place(blackboard.footwork.vantage?), context.config.motion.run_speed);
    Some(Intent { gait: Gait::Strafing, face_at_rest: Some(chest), ..go })
}

fn find(
    chest: Vec3,
    (least, range): (f32, f32),
    focus: &TargetMemory,
    blackboard: &Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Vec3> {
    let (body, config) = (context.body, context.config);
    let eyes_at = |spot: Vec3| spot + body.eyes() - context.spot.at;
    let is_clear = |eyes: Vec3, world: &mut World| {
        world.rays.is_clear(eyes, chest, config.senses.sight_mask)
            && !endangers_ally(eyes, chest, focus, blackboard, context, world)
    };
    // If that place is in view from here and empty, the trail is worth more than another view of it.
    if !focus.sensed && is_clear(body.eyes(), world) {
        return None;
    }
    let sideways = flat(chest - body.origin).normalize_or(Vec2::X).perp();
    // Straight sideways comes first, on either side.
    let turn = |index: usize| (index / 2) as f32 * TAU / DIRECTIONS as f32 + (index % 2) as f32 * TAU * 0.5;
    let offsets = STEPS.into_iter().chain((least > 0.0).then_some(least + 2.0)).flat_map(|step| {
        (0..DIRECTIONS).map(move |index| Vec2::from_angle(turn(index)).rotate(sideways) * step)
    });
    offsets.into_iter().find_map(|offset| {
        let spot = match world.terrain.mesh_under(context.spot) {
            Some(mesh) => mesh.trace(context.spot, flat(context.spot.at) + offset, body.layers).end.at,
            None => context.spot.at + at_height(offset, 0.0),
        };
        (spot.distance(context.spot.at) > 0.5
            && returning::within_leash(blackboard.home, &blackboard.route, spot, -0.3, config)
            && (least * 1.1..=range * 0.95).contains(&eyes_at(spot).distance(chest))
            && is_clear(eyes_at(spot), world))
        .then_some(spot)
    })
}
