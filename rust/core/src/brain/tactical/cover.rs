//! When to take cover, to leave it, and to go round a target.

use crate::base::body::Shape;
use crate::base::math::{at_height, flat};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::events::Callout;
use crate::brain::map::Services;
use crate::config::Attack;
use crate::tactics::{COVER_ROUNDS, CROUCH_SHARE, CoverSearch};
use glam::{Vec2, Vec3};

/// In seconds: the wait between two looks at its cover, and the wait once searches have run out of places.
const REVIEW_TIME: f32 = 0.5;
const RETRY_TIME: f32 = 1.5;
/// Whoever crosses the open loses, so it waits this long for a target that is out of range to come.
const AMBUSH_TIME: f32 = 1.5;
/// A target is coming if it was seen within this many seconds, closing at this many metres a second.
const FRESH_SIGHT_TIME: f32 = 3.0;
const COMING_SPEED: f32 = 1.0;
/// It goes round a target that it has not seen for this long: if it flanks, if it is alone, and if it pins.
const FLANKER_PATIENCE: f32 = 1.0;
const LONE_PATIENCE: f32 = 2.5;
const PINNER_PATIENCE: f32 = 7.0;
/// A flanker also sets off after this long in its first cover.
const PINNING_TIME: f32 = 4.0;
/// After this long it lets its memory of the target run out.
pub(crate) const GIVING_UP_TIME: f32 = 20.0;
/// In radians round the target.
const FLANK_ANGLE: f32 = 1.2;
/// In metres: how far it looks for cover round itself and round a place on the flank.
const SEARCH_RADIUS: f32 = 15.0;
const FLANK_RADIUS: f32 = 5.0;
/// Cover is no use nearer than this to the target, or than this to someone else's.
const LEAST_RANGE: f32 = 3.0;
const CLAIM_RADIUS: f32 = 1.8;
/// As shares of its range: the best distance from the target, and the one from which that is far.
const BEST_SHARE: f32 = 0.65;
const FAR_SHARE: f32 = 0.95;
/// So many agents search in one tick.
const MOST_SEARCHES: usize = 2;

pub(super) fn review(
    blackboard: &mut Blackboard,
    context: &TickContext,
    services: &mut Services,
) -> Option<()> {
    let (body, config) = (context.body, context.config);
    blackboard.tactical().cover_in = REVIEW_TIME;
    let ((target, actor), mesh) = (blackboard.target(context)?, context.nav.mesh_under(context.spot)?);
    let (least, range) = Attack::span(config.combat.attacks().iter().filter(|attack| attack.is_gunshot()))?;
    let (range, feet) = (range.min(config.senses.keep_range()), target.believed_feet(&actor));
    let best = Some(config.combat.preferred_distance).filter(|it| *it > 0.0).unwrap_or(range * BEST_SHARE);
    let Blackboard { tactical, post, events, .. } = blackboard;
    let (own, Services { nav, rays, claims, .. }) = (tactical.as_mut()?, services);
    let is_allowed = |at: Vec3| {
        let is_taken = |claim: Vec3| claim.distance(at) < CLAIM_RADIUS;
        post.is_within_leash(at, 0.0, config)
            && !context.board.dangers.cover(at)
            && !context.board.claims_of_others(body.id).chain(claims.iter().copied()).any(is_taken)
    };
    let distance = feet.distance(body.origin);
    let is_coming = own.unseen_time < FRESH_SIGHT_TIME
        && target.memory.velocity.dot(flat(body.origin - feet).normalize_or_zero()) > COMING_SPEED;
    let is_far = distance > range * FAR_SHARE;
    own.waiting_time = if is_far { own.waiting_time + REVIEW_TIME * f32::from(!is_coming) } else { 0.0 };
    let waits = is_far && own.waiting_time < AMBUSH_TIME;
    let (best, most) = if waits { (distance, f32::MAX) } else { (best.min(range * FAR_SHARE), range) };
    let upright = body.shape.height / if own.posture.is_crouching { CROUCH_SHARE } else { 1.0 };
    let search = CoverSearch {
        mesh,
        from: context.spot,
        access: context.access.with_doors_shut(),
        shape: Shape { height: upright, ..body.shape },
        lift: context.spot.at.y - body.feet().y,
        // A target that crouches will stand up to shoot.
        threat: feet + Vec3::Y * actor.shape.height.max(upright) * 0.85,
        aim: feet + actor.chest() - actor.feet() + target.visible_part.unwrap_or_default(),
        ranges: [least.max(LEAST_RANGE), best, most],
        mask: config.senses.sight_mask,
        failures: own.failed_searches,
        is_allowed: &is_allowed,
    };
    let mut call_out = |callout| events.push_back(crate::brain::events::Event::Callout(callout));
    if own.cover.is_some_and(|spot| !search.holds(&spot, *rays) || context.board.dangers.cover(spot.at)) {
        own.posture.is_in_cover.then(|| call_out(Callout::Flanked));
        own.leave_cover();
    }

    let (standing, squad) = (context.board.standing(body.id), context.board.squad_of(body.id));
    let is_flanker = standing.squad_rank % 2 == 1;
    let patience = match squad.filter(|squad| squad.size > 1) {
        Some(_) if is_flanker => FLANKER_PATIENCE,
        Some(_) => PINNER_PATIENCE,
        None => LONE_PATIENCE,
    };
    let is_hidden = !waits && own.unseen_time > if own.cover.is_some() { patience } else { FLANKER_PATIENCE };
    let is_on_its_way = own.cover.is_some() && own.cover_time == 0.0;
    let flanks = is_hidden || is_flanker && !own.has_flanked && own.cover_time > PINNING_TIME;
    if is_hidden && search.has_line(context.spot.at, *rays) && distance < range {
        // The place is in view, and the target has left it.
        own.unseen_time = GIVING_UP_TIME;
    }
    if own.unseen_time >= GIVING_UP_TIME {
        own.leave_cover();
        return None;
    }
    if is_on_its_way || own.cover.is_some() && !flanks || !waits && distance > range + SEARCH_RADIUS * 0.5 {
        return None;
    }
    if claims.len() >= MOST_SEARCHES || !nav.budget.allows_search() {
        own.cover_in = 0.0;
        return None;
    }

    own.scores.clear();
    let (markers, here) = (&context.board.markers, context.spot.at);
    let found = if flanks {
        let side =
            if standing.squad_rank % 4 == 1 { FLANK_ANGLE } else { -FLANK_ANGLE } * f32::from(is_flanker);
        let wanted = feet + at_height(Vec2::from_angle(side).rotate(flat(here - feet)), 0.0);
        search.vantage(wanted, nav, *rays).and_then(|open| {
            search
                .find((open.at, FLANK_RADIUS), markers, nav, *rays, &mut own.scores)
                .or(is_hidden.then_some(open))
        })
    } else {
        search.find((here, SEARCH_RADIUS), markers, nav, *rays, &mut own.scores)
    };
    // A search that found nothing still counts against the tick's budget.
    claims.push(found.map_or(Vec3::MAX, |spot| spot.at));
    own.has_flanked |= flanks;
    // Setting off again for the cover that it is in would keep it from ever peeking.
    if found
        .zip(own.cover)
        .is_some_and(|(found, held)| found.hides && found.at.distance(held.at) < CLAIM_RADIUS)
    {
        own.cover = found;
        own.cover_in = RETRY_TIME;
        return Some(());
    }
    own.failed_searches = if found.is_some() { 0 } else { own.failed_searches + 1 };
    if found.is_some() || is_hidden {
        (own.cover, own.cover_time, own.is_flanking) = (found, 0.0, flanks && found.is_some());
    }
    match found {
        Some(_) => call_out(if flanks { Callout::Flanking } else { Callout::TakingCover }),
        None if own.failed_searches >= COVER_ROUNDS => own.cover_in = RETRY_TIME,
        None => {}
    }
    Some(())
}
