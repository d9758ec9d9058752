//! Which spot it takes, and from which side. Only one thread does this, so no two take the same.

use crate::base::math::{at_height, flat, flat_distance, forward_of};
use crate::base::symbol::Symbol;
use crate::brain::blackboard::{Blackboard, Stage, Visit};
use crate::brain::context::TickContext;
use crate::brain::fact_sheet::FactSheet;
use crate::brain::map::Services;
use crate::tactics::PositionQuery;
use crate::world::nav::mesh::NavPoint;
use crate::world::spots::{Entry, Group, Spot};
use glam::Vec3;
use std::f32::consts::TAU;

/// So many spots that it cannot get to are passed over.
const MOST_TRIES: usize = 8;
/// The wait before it looks for a free one again, in seconds.
const RETRY_TIME: f32 = 0.25;
/// A spot that is this near to the navmesh is on it, in metres. The navmesh may float by the second.
pub(super) const ON_FLOOR: f32 = 0.3;
const FLOATING: f32 = 0.7;
/// It gets on a spot, or at one, from up to this far to the side, and from this far below. In metres.
pub(super) const REACH: f32 = 2.2;
const HIGHEST: f32 = 2.2;
/// Floor is looked for in so many directions, at this many metres.
const SIDES: u32 = 8;
const SIDE_DISTANCE: f32 = 1.3;
/// The front of a spot counts as this many metres nearer.
const FRONT_BONUS: f32 = 0.3;
/// It stands this far from what it handles, in metres.
const ARMS_LENGTH: f32 = 0.7;
/// The way to a spot must be clear this high above it, in metres. A bench is lower, and a wall is not.
const CLEAR_HEIGHT: f32 = 1.2;
/// A spot is the one that it has saved, or has used last, within this many metres.
pub(super) const SAME_SPOT: f32 = 0.5;
/// A walk is given up after this many seconds, and this many times the straight walk.
const WALK_PATIENCE: f32 = 30.0;
const DETOUR_RATIO: f32 = 6.0;

pub(crate) fn serve(
    blackboard: &mut Blackboard,
    context: &TickContext,
    services: &mut Services,
) -> Option<()> {
    let mut visit = blackboard.activity.as_ref().filter(|own| own.has_requests())?.visit.clone()?;
    let Stage::Choosing(tries) = visit.stage else {
        let entry = find_again(&visit, context);
        entry.inspect(|entry| entry.set_user(Some(context.body.id)));
        match entry {
            Some(entry) => blackboard.activity().visit = Some(Visit { spot: Some(entry.id), ..visit }),
            None => blackboard.activity().end_visit(),
        }
        return Some(());
    };
    services.nav.budget.allows_search().then_some(())?;
    match choose(visit.activity, blackboard, context, services) {
        Some((entry @ Entry { id, spot, .. }, approach)) => {
            entry.set_user(Some(context.body.id));
            let walk = approach.distance(context.body.feet()) / visit.speed.max(0.1);
            (visit.stage, visit.time_left) = (Stage::Walking, WALK_PATIENCE + DETOUR_RATIO * walk);
            (visit.spot, visit.activity, visit.at, visit.approach) =
                (Some(*id), Some(spot.activity), spot.at, approach);
            visit.is_for_sleep = spot.is_for_sleep;
        }
        None => (visit.stage, visit.time_left) = (Stage::Choosing(tries - 1), RETRY_TIME),
    }
    blackboard.activity().visit = Some(visit);
    Some(())
}

/// After a load. It takes its spot back from anyone who has chosen that in the meantime.
fn find_again<'a>(visit: &Visit, context: &TickContext<'a>) -> Option<&'a Entry> {
    let spots = &context.scenery.spots;
    let groups = spots.groups.iter().filter(|group| Some(group.activity) == visit.activity);
    let found = groups.filter_map(|group| spots.nearest(group, (visit.at, SAME_SPOT), |_| true));
    found.min_by(|a, b| a.1.total_cmp(&b.1)).map(|found| found.0)
}

/// One whose condition holds comes before one that has none. Then it is another than the last, of any activity, and the
/// nearest of that.
fn choose<'a>(
    activity: Option<Symbol>,
    blackboard: &mut Blackboard,
    context: &TickContext<'a>,
    services: &mut Services,
) -> Option<(&'a Entry, Vec3)> {
    let (spots, config, feet) = (&context.scenery.spots, context.config, context.body.feet());
    let wanted = if activity.is_some() { activity.as_slice() } else { &config.behaviour.activities };
    let is_open = |group: &&Group| {
        !group.vacant.is_empty()
            && wanted.contains(&group.activity)
            && group.condition.as_ref().is_none_or(|it| it.holds(&mut FactSheet::of(blackboard, context)))
    };
    let open: Vec<_> = spots.groups.iter().filter(is_open).collect();
    let first = blackboard.random.below(wanted.len());
    let own = blackboard.activity.as_ref()?;
    let is_last = |entry: &Entry| {
        activity.is_none() && own.last_visited.is_some_and(|at| at.distance(entry.spot.at) < SAME_SPOT)
    };
    let mut unreachable = Vec::new();
    while unreachable.len() < MOST_TRIES {
        let is_free = |entry: &Entry| {
            !(unreachable.contains(&entry.id)
                || entry.spot.is_portable && own.carries_item
                || spots.has_player_on(&entry.spot))
                && (activity.is_some() || blackboard.post.is_within_leash(entry.spot.at, 0.0, config))
        };
        let best_of = |group: &&Group| {
            let other = spots.nearest_vacant(group, feet, |entry| is_free(entry) && !is_last(entry));
            let (entry, distance) = other.or_else(|| spots.nearest_vacant(group, feet, is_free))?;
            let turn = (wanted.iter().position(|it| *it == group.activity)? + first) % wanted.len();
            Some(((group.condition.is_none(), is_last(entry), turn, distance.to_bits()), entry))
        };
        let (_, entry) = open.iter().filter_map(best_of).min_by_key(|found| found.0)?;
        match approach_to(&entry.spot, context, services) {
            Some(approach) => return Some((entry, approach)),
            None => unreachable.push(entry.id),
        }
    }
    None
}

/// Floor that it can walk to, with no wall between that and the spot.
fn approach_to(spot: &Spot, context: &TickContext, services: &mut Services) -> Option<Vec3> {
    let TickContext { body, access, config, .. } = *context;
    let wanted = if spot.is_handled() {
        spot.at + at_height(flat(body.feet() - spot.at).clamp_length_max(ARMS_LENGTH), 0.0)
    } else {
        spot.at
    };
    let Some(mesh) = context.nav.mesh_under(context.spot) else { return Some(wanted) };
    let lift = Vec3::Y * (context.spot.at.y - body.feet().y).clamp(0.0, FLOATING);
    let rise = |floor: &NavPoint| spot.at.y - (floor.at.y - lift.y);
    let mut is_usable = |floor: &NavPoint| {
        let above =
            spot.at + Vec3::Y * (CLEAR_HEIGHT - if spot.is_handled() { rise(floor) } else { 0.0 }).max(0.0);
        let start = floor.at.with_y(above.y);
        flat_distance(floor.at, spot.at) <= REACH
            && (-FLOATING..=HIGHEST).contains(&rise(floor))
            && services.nav.leads_to(context.spot, *floor, access)
            && services.rays.is_clear(start, above.move_towards(start, ON_FLOOR), config.senses.sight_mask)
    };
    let nearest = mesh.locate(wanted + lift, access)?;
    // A navmesh often covers a low bench, and one who sits down does not climb that first.
    let is_on_top = |floor: &NavPoint| rise(floor) < -ON_FLOOR;
    if flat_distance(nearest.at, wanted) < ON_FLOOR && !is_on_top(&nearest) && is_usable(&nearest) {
        return Some(nearest.at);
    }
    let side =
        |turn: u32| at_height(forward_of(spot.yaw + TAU * turn as f32 / SIDES as f32) * SIDE_DISTANCE, 0.0);
    let around = (0..SIDES).filter_map(|turn| mesh.locate(spot.at + side(turn), access));
    let front = spot.at + at_height(forward_of(spot.yaw) * FRONT_BONUS, 0.0);
    let best = PositionQuery::over(around.chain([nearest]))
        .filter(is_usable)
        .score(|floor| -flat_distance(floor.at, front) - REACH * f32::from(is_on_top(floor)))
        .best();
    best.map(|floor| floor.at)
}
