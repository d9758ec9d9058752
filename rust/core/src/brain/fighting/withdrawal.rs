//! Getting out of the fire of a target that it has no way to.

use crate::base::math::{flat, flat_distance};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::map::Services;
use crate::brain::state::Decision;
use crate::locomotion::{Goal, Intent, Progress};
use crate::rules::attack::LEAN;
use crate::rules::targeting::TargetMemory;
use crate::rules::transitions::Trigger;
use crate::tactics::Retreat;
use crate::world::actors::Actor;
use crate::world::nav::NavWorld;
use glam::Vec3;

/// In seconds.
const REVIEW_TIME: f32 = 0.6;
/// It keeps this far inside its leash, in metres.
const LEASH_MARGIN: f32 = 0.5;
/// A target that is this far from the floor, in metres, is not on it.
const OFF_FLOOR: f32 = 1.0;

/// `None` goes on with the chase.
#[inline]
pub(super) fn update(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Decision> {
    (target.has_hit_lately() || blackboard.footwork.withdraws())
        .then(|| under_fire(target, actor, blackboard, context))?
}

fn under_fire(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Decision> {
    let (config, feet) = (context.config, target.believed_feet(actor));
    let is_held_up =
        !matches!(context.trip.progress, Progress::Moving | Progress::CrossingLink | Progress::AwaitingRoute);
    let has_cause = blackboard.footwork.withdraws() || is_held_up || has_given_up(feet, blackboard, context);
    let is_free = config.motion.run_speed > 0.0 && blackboard.order.is_none();
    has_cause.then_some(())?;
    if !is_free || blackboard.sight.threat_from(target.id) <= 0.0 {
        blackboard.footwork.positioning().withdrawal.to = None;
        return None;
    }
    let withdrawal = &mut blackboard.footwork.positioning().withdrawal;
    withdrawal.review_in -= context.delta;
    withdrawal.is_asked = withdrawal.review_in <= 0.0;
    let to = withdrawal.to?;
    // Or it would forget whom it hides from, and walk back into the fire.
    blackboard.sight.stay_wary();
    if config.hunt.heals_on_return && config.hunt.leash_distance > 0.0 {
        blackboard.post.is_leashed = true;
        return Some(Decision::Leave(Trigger::LeashRanOut));
    }
    Some(Decision::Act(Intent {
        face_at_rest: Some(feet),
        ..Intent::go(Goal::place(to), config.motion.run_speed)
    }))
}

/// For one who is hit at the end of its leash, by a target that is just out of its reach.
pub(super) fn give_up(target: &TargetMemory, blackboard: &mut Blackboard) -> Decision {
    (blackboard.post.is_leashed, blackboard.post.given_up_at) = (true, Some(target.memory.last_seen));
    Decision::Leave(Trigger::LeashRanOut)
}

/// Whether its leash has stopped it before, and would again.
fn has_given_up(feet: Vec3, blackboard: &Blackboard, context: &TickContext) -> bool {
    blackboard.post.given_up_at.is_some() && !blackboard.post.is_worth_going(feet, context.config)
}

/// Whether it can get to a place that is within reach of these feet.
fn has_way_to(feet: Vec3, context: &TickContext, nav: &mut NavWorld) -> bool {
    let (combat, spot) = (&context.config.combat, nav.locate(feet, context.access));
    // On a ledge, that may only be a jump.
    let is_on_floor = spot.at.distance(feet) < OFF_FLOOR || nav.ledges().is_some();
    if nav.mesh().is_none() && nav.ledges().is_none()
        || is_on_floor && nav.leads_to(context.spot, spot, context.access)
    {
        return true;
    }
    let nearest = nav.reachable_near(context.spot, flat(feet), context.access);
    let rise = feet.y - nearest.y + context.spot.at.y - context.body.feet().y;
    let reach = if combat.only_touches() { context.body.shape.radius * 2.0 } else { combat.melee_range() };
    flat_distance(nearest, feet) <= reach + LEAN && rise.abs() <= context.body.shape.height
        || combat.shot_range() > combat.melee_range() && nearest.distance(feet) <= combat.shot_range()
}

pub(crate) fn serve(
    blackboard: &mut Blackboard,
    context: &TickContext,
    services: &mut Services,
) -> Option<()> {
    let is_asked = std::mem::take(&mut blackboard.footwork.positioning().withdrawal.is_asked);
    let (target, actor) =
        blackboard.target(context).filter(|_| is_asked && services.nav.budget.allows_search())?;
    let (body, feet) = (context.body, target.believed_feet(&actor));
    let goes_on = !has_given_up(feet, blackboard, context) && has_way_to(feet, context, services.nav);
    let retreat =
        Retreat { from: context.spot, access: context.access, danger: feet + actor.eyes() - actor.feet() };
    let mut is_hidden = |place: Vec3| {
        !services.rays.is_clear(
            retreat.danger,
            place + body.eyes() - context.spot.at,
            context.config.senses.sight_mask,
        )
    };
    let current = blackboard.footwork.positioning().withdrawal.to;
    let is_allowed = |place| blackboard.post.is_within_leash(place, -LEASH_MARGIN, context.config);
    let to = match current {
        _ if goes_on => None,
        Some(to) if !context.trip.has_ended_at(to) || is_hidden(context.spot.at) => Some(to),
        _ => Some(retreat.find(services.nav, is_allowed, is_hidden)),
    };
    let withdrawal = &mut blackboard.footwork.positioning().withdrawal;
    (withdrawal.to, withdrawal.review_in) = (to, REVIEW_TIME);
    Some(())
}
