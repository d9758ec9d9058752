//! Where a fighter stands when it is not striking: at its preferred distance, in the ring of
//! those who wait, or where it has a clear shot.

use super::arsenal::endangers_ally;
use super::{Facts, Mind, returning};
use crate::World;
use crate::combat::Turn;
use crate::math::{at_height, flat};
use crate::mesh::NONE;
use crate::motion::{Gait, Go, Goal, Intent};
use crate::rules::AttackType;
use crate::senses::{Actor, Focus};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// Those who come this near to the ring join the queue, and its rows reach no further.
const QUEUE_DEPTH: f32 = 8.0;
/// The ring keeps gaps, for those whose turn it is.
const RING_FILL: f32 = 0.5;
const RING_SLACK: f32 = 0.5;
/// The share of its preferred distance that a fighter may be off by.
const DISTANCE_SLACK: f32 = 0.25;
const ROOM_TO_STEP: f32 = 1.0;
const VANTAGE_INTERVAL: f32 = 1.0;
const VANTAGE_STEPS: [f32; 3] = [1.5, 3.0, 6.0];
const VANTAGE_DIRECTIONS: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Stance {
    #[default]
    Holding,
    Advancing,
    Retreating,
}

#[derive(Default)]
pub(super) struct Footwork {
    pub is_waiting: bool,
    stance: Stance,
    /// The way that it is moving along the ring: -1, 0 or 1.
    shuffle: f32,
    vantage: Option<Vec3>,
    vantage_in: f32,
}

fn ring_radius(facts: &Facts) -> f32 {
    let combat = &facts.rules.combat;
    let shoots = combat.longest_range() > combat.melee_range();
    match preferred_distance(facts) {
        preferred if shoots && preferred > 0.0 => preferred,
        _ if shoots => combat.longest_range() * 0.8,
        _ => combat.melee_range() + combat.waiting_gap,
    }
}

fn preferred_distance(facts: &Facts) -> f32 {
    facts.rules.combat.preferred_distance.min(facts.rules.combat.longest_range() * 0.85)
}

#[inline]
pub(super) fn ask_for_turn(
    focus: &Focus,
    distance: f32,
    mind: &Mind,
    facts: &Facts,
    world: &mut World,
) -> Turn {
    let combat = &facts.rules.combat;
    if combat.max_attackers == 0 {
        return Turn::Mine;
    }
    if !focus.sensed && focus.visible_part.is_none()
        || distance > ring_radius(facts).max(combat.longest_range()) + QUEUE_DEPTH
    {
        return Turn::Spent;
    }
    let reach = mind.arsenal.ranges(combat).map_or(0.0, |ranges| ranges.1);
    let walk_in = (distance - reach).max(0.0) / facts.rules.motion.run_speed.max(0.5);
    world.turns.ask(facts.body.id, focus.id, combat.max_attackers, 2.0 + combat.cooldown + 2.0 * walk_in)
}

/// Those whose turn is furthest off stand in the outer rows.
pub(super) fn wait_in_ring(
    (ahead, speed): (u32, f32),
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &World,
) -> Intent {
    let (inner, width) = (ring_radius(facts), facts.body.shape.radius * 2.0 + facts.rules.motion.spacing);
    let (mut radius, mut ahead) = (inner, ahead as f32);
    while ahead >= (radius * TAU * RING_FILL / width).max(1.0)
        && radius + width * 1.5 < inner + QUEUE_DEPTH - RING_SLACK
    {
        ahead -= (radius * TAU * RING_FILL / width).max(1.0);
        radius += width * 1.5;
    }
    let stand = Intent { face_at_rest: Some(actor.origin), ..Intent::REST };
    keep_distance(radius, RING_SLACK, focus, actor, mind, facts, world)
        .map(|intent| Intent { speed: intent.speed.min(speed), ..intent })
        .or_else(|| {
            let along = make_room(width / RING_FILL, focus, actor, mind, facts, world)?;
            Some(Intent {
                go: Go::Along(along),
                speed: facts.rules.motion.walk_speed * 0.75,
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
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &World,
) -> Option<Vec2> {
    let (body, mut pressure) = (facts.body, 0.0);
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
    let last = mind.footwork.shuffle;
    mind.footwork.shuffle =
        if pressure.abs() > 0.25 || pressure * last > 0.05 { pressure.signum() } else { 0.0 };
    let way = along * mind.footwork.shuffle;
    (way != Vec2::ZERO && has_floor_towards(way, facts, world)).then_some(way)
}

#[inline]
pub(super) fn between_attacks(
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &World,
) -> Option<Intent> {
    let wanted = (facts.rules.combat.preferred_distance > 0.0).then(|| preferred_distance(facts))?;
    keep_distance(wanted, wanted * DISTANCE_SLACK, focus, actor, mind, facts, world)
}

/// It sets off when it is out by `slack`, and goes all the way. `None` stays put.
pub(super) fn keep_distance(
    wanted: f32,
    slack: f32,
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &World,
) -> Option<Intent> {
    let excess = actor.origin.distance(facts.body.origin) - wanted;
    mind.footwork.stance = match mind.footwork.stance {
        _ if excess > slack => Stance::Advancing,
        _ if excess < -slack => Stance::Retreating,
        Stance::Advancing if excess > 0.0 => Stance::Advancing,
        Stance::Retreating if excess < 0.0 => Stance::Retreating,
        _ => Stance::Holding,
    };
    let facing =
        Intent { face_at_rest: Some(actor.origin), speed: facts.rules.motion.run_speed, ..Intent::REST };
    match mind.footwork.stance {
        Stance::Holding => None,
        Stance::Advancing if returning::is_held_back(actor.origin, mind, facts) => None,
        Stance::Advancing => Some(Intent {
            go: Go::To(Goal { at: actor.feet(), within: 0.3, quarry: Some((focus.id, true)) }),
            ..facing
        }),
        Stance::Retreating => {
            let away = flat(facts.body.origin - actor.origin).normalize_or(Vec2::X);
            Some(Intent { go: Go::Along(way_back(away, facts, world)?), gait: Gait::Strafing, ..facing })
        }
    }
}

fn has_floor_towards(direction: Vec2, facts: &Facts, world: &World) -> bool {
    let mesh = world.terrain.mesh().filter(|_| facts.spot.triangle != NONE);
    let end = flat(facts.spot.at) + direction * ROOM_TO_STEP;
    mesh.is_none_or(|mesh| mesh.trace(facts.spot, end, facts.body.layers).wall.is_none())
}

fn way_back(away: Vec2, facts: &Facts, world: &World) -> Option<Vec2> {
    let mut ways = [0.0, 0.7, -0.7, 1.3, -1.3].into_iter().map(|turn| Vec2::from_angle(turn).rotate(away));
    ways.find(|way| has_floor_towards(*way, facts, world))
}

/// A step aside that would give a shooter a clear line to where it believes its target is.
pub(super) fn seek_vantage(
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &mut World,
) -> Option<Intent> {
    let combat = &facts.rules.combat;
    let is_ready_shot = |(index, attack): &(usize, &crate::rules::Attack)| {
        attack.kind != AttackType::Melee && mind.arsenal.is_ready(*index)
    };
    let range = combat
        .attacks()
        .iter()
        .enumerate()
        .filter(is_ready_shot)
        .map(|shot| shot.1.ranges().1)
        .reduce(f32::max)?;
    // Someone who went behind cover is a step further on than where they were last seen.
    let remembered =
        focus.memory.last_seen + at_height(focus.memory.velocity.clamp_length_max(2.0) * 0.5, 0.0);
    let chest = actor.chest() - actor.feet() + if focus.sensed { actor.feet() } else { remembered };
    if chest.distance(facts.body.eyes()) > range {
        return None;
    }
    mind.footwork.vantage_in -= world.delta;
    let has_arrived = mind.footwork.vantage.is_some_and(|at| facts.trip.has_ended_at(at));
    if (has_arrived
        || mind.footwork.vantage.is_none() && mind.footwork.vantage_in <= 0.0
        || mind.footwork.vantage_in <= -2.0)
        && world.terrain.can_search()
    {
        mind.footwork.vantage = find_vantage(chest, range, focus, mind, facts, world);
        mind.footwork.vantage_in = VANTAGE_INTERVAL;
    }
    let go = Intent::go(Goal::place(mind.footwork.vantage?), facts.rules.motion.run_speed);
    Some(Intent { gait: Gait::Strafing, face_at_rest: Some(chest), ..go })
}

fn find_vantage(
    chest: Vec3,
    range: f32,
    focus: &Focus,
    mind: &Mind,
    facts: &Facts,
    world: &mut World,
) -> Option<Vec3> {
    let (body, rules) = (facts.body, facts.rules);
    let eyes_at = |spot: Vec3| spot + body.eyes() - facts.spot.at;
    let is_clear = |eyes: Vec3, world: &mut World| {
        world.rays.is_clear(eyes, chest, rules.senses.sight_mask)
            && !(rules.combat.friendly_fire && endangers_ally(eyes, chest, focus, mind, facts, world))
    };
    // If that place is in view from here and empty, the trail is worth more than another view of it.
    if !focus.sensed && is_clear(body.eyes(), world) {
        return None;
    }
    let sideways = flat(chest - body.origin).normalize_or(Vec2::X).perp();
    // Straight sideways comes first, on either side.
    let turn =
        |index: usize| (index / 2) as f32 * TAU / VANTAGE_DIRECTIONS as f32 + (index % 2) as f32 * TAU * 0.5;
    let offsets = VANTAGE_STEPS.into_iter().flat_map(|step| {
        (0..VANTAGE_DIRECTIONS).map(move |index| Vec2::from_angle(turn(index)).rotate(sideways) * step)
    });
    offsets.into_iter().find_map(|offset| {
        let spot = match world.terrain.mesh().filter(|_| facts.spot.triangle != NONE) {
            Some(mesh) => mesh.trace(facts.spot, flat(facts.spot.at) + offset, body.layers).end.at,
            None => facts.spot.at + at_height(offset, 0.0),
        };
        (spot.distance(facts.spot.at) > 0.5
            && eyes_at(spot).distance(chest) <= range * 0.95
            && is_clear(eyes_at(spot), world))
        .then_some(spot)
    })
}
