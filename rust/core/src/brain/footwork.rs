//! Keeping a distance from the target, between attacks.

use super::opening::{Opening, endangers_ally};
use super::{Facts, Mind, returning, ring};
use crate::World;
use crate::math::{at_height, flat};
use crate::motion::{Gait, Go, Goal, Intent, Progress};
use crate::rules::{Attack, AttackType};
use crate::senses::{Actor, Focus};
use glam::{Vec2, Vec3};

/// The share of its preferred distance that a fighter may be off by.
const DISTANCE_SLACK: f32 = 0.25;
const ROOM_TO_STEP: f32 = 1.0;
/// The shares of the range of its senses at which it stays, at most, and at which it closes in.
const SENSING_SHARES: (f32, f32) = (0.85, 0.95);
const LEAST_RECEDING_SPEED: f32 = 0.1;
/// It follows once less reach than this would be to spare, faster by this rate as that runs out.
const FOLLOWING_MARGIN: f32 = 0.55;
const FOLLOWING_RATE: f32 = 10.0;
/// Straight back, or else to a side, in radians.
const WAYS_BACK: [f32; 5] = [0.0, 0.7, -0.7, 1.3, -1.3];

#[derive(Clone, Copy, Default, PartialEq)]
enum Stance {
    #[default]
    Holding,
    Advancing,
    Retreating,
}

/// Where a fighter is headed when it is not striking. It starts afresh with each state.
#[derive(Default)]
pub(super) struct Footwork {
    pub is_waiting: bool,
    stance: Stance,
    /// The way that it is moving along the ring: -1, 0 or 1.
    pub shuffle: f32,
    pub vantage: Option<Vec3>,
    pub vantage_in: f32,
    pub approach: ring::Approach,
    last_way: Way,
}

/// Finding a way takes rays, so the answer is kept for a moment.
#[derive(Default)]
struct Way {
    wished: Vec2,
    found: Option<Vec2>,
    time_left: f32,
}

pub(super) fn preferred_distance(facts: &Facts) -> f32 {
    facts.rules.combat.preferred_distance.min(facts.rules.combat.longest_range() * 0.85)
}

#[inline]
pub(super) fn between_attacks(
    opening: &Opening,
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &mut World,
) -> Option<Intent> {
    let wanted = (facts.rules.combat.preferred_distance > 0.0).then(|| preferred_distance(facts))?;
    // Out of the range of the attacks that it can make from here, it would only turn back.
    let usable = mind.arsenal.options(&facts.rules.combat).filter(|attack| opening.suits(attack, 1.0));
    let (least, most) = usable.map(Attack::ranges).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let margin = (most - least) * 0.15;
    let wanted = wanted.min(most - margin).max(least + margin);
    keep_distance(wanted, wanted * DISTANCE_SLACK, focus, actor, mind, facts, world)
}

/// Follows a target that is moving out of a blow's reach. Also says whether a swing would miss now.
#[inline]
pub(super) fn keep_up(
    opening: &Opening,
    focus: &Focus,
    actor: &Actor,
    mind: &Mind,
    facts: &Facts,
) -> Option<(Intent, bool)> {
    let (body, run_speed) = (facts.body, facts.rules.motion.run_speed);
    let receding = actor.velocity.dot(flat(actor.origin - body.origin).normalize_or_zero());
    if !(LEAST_RECEDING_SPEED..run_speed).contains(&receding)
        || returning::is_held_back(actor.origin, mind, facts)
    {
        return None;
    }
    let mut shortfall = f32::MIN;
    for attack in mind.arsenal.options(&facts.rules.combat).filter(|attack| opening.suits(attack, 1.0)) {
        let spare = (attack.kind == AttackType::Melee).then(|| opening.reach_to_spare(attack))?;
        shortfall = shortfall.max(receding * attack.windup - spare);
    }
    let within = body.shape.radius + actor.shape.radius + 0.05;
    let gap = flat(actor.origin - body.origin).length() - within;
    let speed = ((shortfall + FOLLOWING_MARGIN) * FOLLOWING_RATE).min(run_speed);
    let go = Intent::go(Goal { at: actor.feet(), within, quarry: Some((focus.id, true)) }, speed);
    let can_gain = gap > 0.2
        && matches!(facts.trip.progress, Progress::Moving | Progress::Resting | Progress::AwaitingRoute);
    (speed > 0.0).then_some((
        Intent { gait: Gait::Strafing, face_at_rest: Some(actor.origin), ..go },
        can_gain && shortfall > -0.1,
    ))
}

/// It sets off when it is out by `slack`, and goes all the way. `None` stays put.
pub(super) fn keep_distance(
    wanted: f32,
    slack: f32,
    focus: &Focus,
    actor: &Actor,
    mind: &mut Mind,
    facts: &Facts,
    world: &mut World,
) -> Option<Intent> {
    let range = Focus::range(actor, facts.rules);
    let wanted = wanted.min(range * SENSING_SHARES.0);
    let excess = actor.origin.distance(facts.body.origin) - wanted;
    mind.footwork.stance = match mind.footwork.stance {
        _ if excess > slack.min(range * SENSING_SHARES.1 - wanted) => Stance::Advancing,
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
            let way = find_way((away, &WAYS_BACK), focus, actor, mind, facts, world)?;
            Some(Intent { go: Go::Along(way), gait: Gait::Strafing, ..facing })
        }
    }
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
