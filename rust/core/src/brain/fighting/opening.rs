//! Going round to the open side of a target that stands off the navmesh, such as in a niche.
//!
//! The floor that is nearest to such a target may be behind a wall.

use crate::base::math::{at_height, flat_distance};
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::brain::map::Services;
use crate::rules::attack::LEAN;
use crate::tactics::PositionQuery;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

const DIRECTIONS: u32 = 16;
/// The wait after a search, in seconds.
const RETRY_TIME: f32 = 1.0;
/// An opening serves until the target has moved this many metres.
const LONGEST_MOVE: f32 = 0.75;

/// For one who can get no nearer, and has a wall between itself and the target.
pub(super) fn ask(blackboard: &mut Blackboard, context: &TickContext) {
    let opening = &mut blackboard.footwork.positioning().opening;
    opening.retry_in -= context.delta;
    opening.is_asked = opening.retry_in <= 0.0;
}

/// Where to go to get at these feet, if that is not simply the nearest floor.
#[inline]
pub(super) fn towards(feet: Vec3, blackboard: &Blackboard) -> Option<Vec3> {
    let [place, target] = blackboard.footwork.opening()?;
    (target.distance(feet) < LONGEST_MOVE).then_some(place)
}

pub(crate) fn serve(
    blackboard: &mut Blackboard,
    context: &TickContext,
    services: &mut Services,
) -> Option<()> {
    let is_asked = std::mem::take(&mut blackboard.footwork.positioning().opening.is_asked);
    let (_, actor) =
        blackboard.target(context).filter(|_| is_asked && services.nav.budget.allows_search())?;
    let (mesh, config) = (context.nav.mesh_under(context.spot)?, context.config);
    let (feet, reach) = (actor.feet(), config.combat.melee_range() + LEAN);
    let around = (0..DIRECTIONS)
        .map(|turn| Vec2::from_angle(TAU * turn as f32 / DIRECTIONS as f32) * reach * 0.75)
        .filter_map(|offset| mesh.locate(feet + at_height(offset, 0.0), context.access));
    let chest = context.body.shape.chest(context.body.origin) - context.spot.at;
    let best = PositionQuery::over(around)
        .filter(|spot| {
            flat_distance(spot.at, feet) < reach
                && blackboard.post.is_within_leash(spot.at, 0.0, config)
                && services.nav.leads_to(context.spot, *spot, context.access)
                && services.rays.is_clear(spot.at + chest, actor.chest(), config.senses.sight_mask)
        })
        .score(|spot| -spot.at.distance(feet))
        .best();
    let opening = &mut blackboard.footwork.positioning().opening;
    (opening.found, opening.retry_in) = (best.map(|spot| [spot.at, feet]), RETRY_TIME);
    Some(())
}
