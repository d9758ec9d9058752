//! Whom to shoot at. A foe shoots as well when hurt as when whole, so it pays to finish one at a time.

use crate::base::ids::ActorId;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::rules::senses::view;
use crate::world::actors::Actor;
use crate::world::rays::Rays;

/// In seconds.
const REVIEW_TIME: f32 = 0.2;
/// As shares of a foe's health: what being at the end of its range counts for, and being its target already.
const DISTANCE_COST: f32 = 0.6;
const LOYALTY: f32 = 0.1;
/// So many foes get rays in one review.
const MOST_TRIED: usize = 3;

/// Turns to the weakest of the foes that it or its squad knows of, among those that it has a shot at.
pub(super) fn review(blackboard: &mut Blackboard, context: &TickContext, rays: &mut dyn Rays) -> Option<()> {
    let TickContext { body, config, actors, board, .. } = *context;
    blackboard.tactical().focus_in = REVIEW_TIME;
    let held = *blackboard.sight.target()?;
    let range = config.combat.longest_range();
    let seen_by_squad =
        board.squad_of(body.id).into_iter().flat_map(|squad| squad.sightings.iter().flatten());
    let mut known: Vec<ActorId> =
        seen_by_squad.map(|seen| seen.id).chain(blackboard.sight.acquaintances()).collect();
    known.sort_unstable();
    known.dedup();
    let cost = |id: ActorId, actor: &Actor| {
        actor.health + actor.origin.distance(body.origin) / range * DISTANCE_COST
            - LOYALTY * f32::from(id == held.id)
    };
    let mut foes: Vec<_> = known
        .into_iter()
        .filter(|id| blackboard.sight.may_switch_to(*id, config, actors))
        .filter_map(|id| Some((id, actors.living(id)?)))
        .filter(|(_, actor)| actor.visibility > 0.0 && actor.origin.distance(body.origin) <= range)
        .map(|(id, actor)| (cost(id, actor), id, actor))
        .collect();
    if foes.iter().all(|foe| foe.1 == held.id) {
        return None;
    }
    foes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (id, actor, part) = foes.into_iter().take(MOST_TRIED).find_map(|(_, id, actor)| {
        Some((id, actor, view::visible_part(body.eyes(), actor, config.senses.sight_mask, rays)?))
    })?;
    blackboard.sight.focus_on(id, actor, part, &config.senses, actors);
    Some(())
}
