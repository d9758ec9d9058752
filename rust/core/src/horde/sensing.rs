//! Whom an enemy of a horde notices, keeps and loses.

use super::context::Context;
use super::enemy::{HordeId, Mind, Motion};
use super::events::Request;
use crate::behavior::{StateId, Trigger};
use crate::config::Config;
use crate::ids::ActorId;
use crate::math::{flat, flat_distance};
use glam::Vec3;

/// In seconds: for one who thinks in every tick, and at the most.
const SHORTEST_INTERVAL: f32 = 0.1;
const LONGEST_INTERVAL: f32 = 0.3;
/// It turns to a foe who is within this share of its target's distance.
const SWITCH_SHARE: f32 = 0.7;
/// It wants to know of walls from this many metres beyond its reach.
const REACH_MARGIN: f32 = 2.0;
/// It senses anyone within this many radii, whichever way it faces.
const TOUCH_RADII: f32 = 2.5;

pub(super) fn sense(
    motion: &Motion,
    mind: &mut Mind,
    context: &Context,
    ask: &mut impl FnMut(Request),
) -> Trigger {
    let interval = if motion.stride_ticks <= 2 { SHORTEST_INTERVAL } else { LONGEST_INTERVAL };
    let elapsed = interval - std::mem::replace(&mut mind.sense_in, interval);
    let config = context.config;
    let Some(target) = mind.target else {
        mind.suspicion =
            (mind.suspicion - elapsed / config.senses.suspicion_drain_time.max(elapsed)).max(0.0);
        let is_leashed = mind.state == StateId::Returning && config.hunt.leash_distance > 0.0;
        let found = (config.senses.chases_on_sight && !is_leashed)
            .then(|| candidate(motion, context, f32::MAX))
            .flatten();
        let is_noticed =
            found.is_some_and(|found| is_in_view(found, mind, context, ask) && suspect(mind, found, config));
        return if is_noticed { Trigger::TargetFound("") } else { Trigger::NothingSensed };
    };
    let Some(foe) = context
        .world
        .foe(target)
        .filter(|foe| !foe.is_out_of_reach(motion.feet, context.shape.height, config))
    else {
        mind.target =
            candidate(motion, context, f32::MAX).filter(|next| is_in_view(*next, mind, context, ask));
        mind.forget_route();
        return if mind.target.is_some() { Trigger::TargetKept } else { Trigger::TargetGone("") };
    };
    if config.hunt.leash_distance > 0.0 && flat_distance(motion.feet, mind.home) > config.hunt.leash_distance
    {
        mind.target = None;
        return Trigger::LeashRanOut;
    }
    let distance = foe.feet().distance(motion.feet);
    let is_in_range = distance <= config.senses.keep_range();
    let needs_sight = config.senses.requires_line_of_sight;
    if is_in_range && needs_sight || distance < context.longest_range + foe.shape.radius + REACH_MARGIN {
        if HordeId::of(target).is_some() && context.is_straight_to(mind, foe.feet()) {
            mind.sees = true;
        } else {
            ask(Request::Look(target));
        }
    }
    let is_sensed = is_in_range && foe.visibility > 0.0 && (mind.sees || !needs_sight);
    mind.unsensed_time =
        if is_sensed { (mind.unsensed_time + elapsed).min(0.0) } else { mind.unsensed_time + elapsed };
    if mind.unsensed_time > if is_in_range { config.senses.memory_time } else { 0.0 } {
        mind.target = None;
        return Trigger::TargetLost("");
    }
    let may_switch = context.named.is_none() && mind.state == StateId::Pursuit && mind.unsensed_time >= 0.0;
    if let Some(nearer) = may_switch.then(|| candidate(motion, context, distance * SWITCH_SHARE)).flatten()
        && nearer != target
        && is_in_view(nearer, mind, context, ask)
    {
        take_target(mind, nearer);
    }
    Trigger::TargetKept
}

/// False while it takes a ray to tell. The navmesh tells for a foe in a horde, of whom there are too many.
fn is_in_view(foe: ActorId, mind: &Mind, context: &Context, ask: &mut impl FnMut(Request)) -> bool {
    let is_open = || {
        HordeId::of(foe).is_some()
            && context.world.foe(foe).is_some_and(|foe| context.is_straight_to(mind, foe.feet()))
    };
    let is_known = !context.config.senses.requires_line_of_sight || is_open();
    if !is_known {
        ask(Request::Look(foe));
    }
    is_known
}

/// For one look at a foe. Returns whether that is now its target.
pub(super) fn suspect(mind: &mut Mind, foe: ActorId, config: &Config) -> bool {
    let (senses, time) = (&config.senses, mind.sense_in.max(SHORTEST_INTERVAL));
    mind.suspicion += time / senses.detection_time.max(1e-3) + time / senses.suspicion_drain_time.max(time);
    (mind.suspicion >= 1.0 || mind.target.is_some()).then(|| take_target(mind, foe)).is_some()
}

pub(super) fn take_target(mind: &mut Mind, foe: ActorId) {
    (mind.target, mind.sees, mind.unsensed_time, mind.suspicion) = (Some(foe), true, 0.0, 0.0);
    mind.forget_route();
}

/// The nearest foe in its cone, of the best rank that has any.
fn candidate(motion: &Motion, context: &Context, within: f32) -> Option<ActorId> {
    let (senses, actors) = (&context.config.senses, context.world.actors);
    let range = senses.sight_range.min(within);
    let is_ahead = |point: Vec3| {
        let offset = flat(point - motion.feet);
        let distance = offset.length();
        motion.facing.dot(offset) >= distance * context.cone || distance < context.shape.radius * TOUCH_RADII
    };
    let is_visible = |id, point, distance: f32| {
        let fits = |foe: &crate::perception::Actor| {
            !foe.sides_with(senses.faction)
                && !foe.is_out_of_reach(motion.feet, context.shape.height, context.config)
                && distance <= senses.sight_range * foe.visibility
        };
        is_ahead(point) && actors.living(id).is_some_and(fits)
    };
    if let Some(named) = context.named {
        let feet = actors.living(named)?.feet();
        return is_visible(named, feet, feet.distance(motion.feet)).then_some(named);
    }
    let found = senses.pools.iter().flat_map(|&(group, rank)| {
        let hordes = context
            .world
            .others
            .iter()
            .filter(move |it| it.config.senses.faction == Some(group) && senses.faction != Some(group));
        let in_hordes = hordes.filter_map(|horde| horde.nearest(motion.feet, range, is_ahead));
        actors
            .nearest(group, motion.feet, range, is_visible)
            .into_iter()
            .chain(in_hordes)
            .map(move |(id, distance)| (rank, distance, id))
    });
    found.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|best| best.2)
}

/// For one who has no target, in a tick that has sounds.
pub(super) fn listen(
    motion: &Motion,
    mind: &mut Mind,
    context: &Context,
    ask: &mut impl FnMut(Request),
) -> Option<Trigger> {
    let (body, senses) = (context.body(motion), &context.config.senses);
    let is_friends = |sound: &crate::perception::Sound| {
        sound.faction == senses.faction && sound.reach(&body, senses).is_some()
    };
    if let Some((foe, at)) = context.sounds.find_call(motion.feet, is_friends).and_then(|call| call.report) {
        take_target(mind, foe);
        (mind.goal, mind.sees, mind.unsensed_time) = (at, false, -senses.memory_time);
        return Some(Trigger::TargetKept);
    }
    let strange = context
        .sounds
        .noises()
        .iter()
        .filter(|noise| noise.faction.is_none() || noise.faction != senses.faction);
    let heard = strange
        .filter_map(|noise| Some((noise.at, noise.at.distance(motion.feet) / noise.reach(&body, senses)?)));
    let (at, faintness) = heard.min_by(|a, b| a.1.total_cmp(&b.1))?;
    if faintness > senses.hearing_through_walls && !context.is_straight_to(mind, at) {
        ask(Request::Listen(at));
        return None;
    }
    mind.goal = at;
    Some(Trigger::HeardNoise)
}
