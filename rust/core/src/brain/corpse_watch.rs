//! Noticing the corpse of an ally, once.

use super::blackboard::Blackboard;
use super::context::TickContext;
use super::events::Event;
use crate::base::ids::ActorId;
use crate::base::math::flat_distance;
use crate::config::EventName;
use crate::rules::senses::in_cone;
use crate::world::corpses::Remains;
use crate::world::rays::Rays;
use glam::Vec3;

/// Hidden corpses that are tried in one look. The next look goes on from there.
const TRIES: usize = 3;
/// A corpse is seen this many metres above its feet, and one who is just falling at the second height too.
const HEIGHTS: [f32; 2] = [0.35, 1.3];
/// It forgets a corpse that has been gone for so many looks, since a pool may use that body again.
const LOOKS_TO_FORGET: u8 = 6;
/// A corpse this near to the last clue, in metres, is part of the same scene.
const SAME_SCENE: f32 = 6.0;

/// The nearest that it would notice if nothing were in between, but for those in `hidden`, which is in order.
fn candidate<'a>(
    hidden: &[ActorId],
    blackboard: &Blackboard,
    context: &TickContext<'a>,
) -> Option<&'a Remains> {
    let (TickContext { body, scenery, .. }, senses) = (*context, &context.config.senses);
    let side = senses.side()?;
    let found = scenery.corpses.nearest(body.feet(), senses.sight_range, |remains, distance| {
        remains.side == side
            && hidden.binary_search(&remains.id).is_err()
            && remains.id != body.id
            && !blackboard.clues.as_ref().is_some_and(|own| own.knows(remains.id))
            && in_cone(body, remains.feet, senses.field_of_view)
            && distance <= senses.sight_range * scenery.shades.visibility_at(remains.feet)
    });
    found.map(|found| found.0)
}

#[inline]
fn is_on_watch(blackboard: &Blackboard, context: &TickContext) -> bool {
    !context.scenery.corpses.is_empty()
        && blackboard.sight.target().is_none()
        && context.config.senses.notices_corpses
        && !blackboard.is_asleep
        && !blackboard.post.is_under_way()
}

/// For a tick in which it looks about.
#[inline]
pub(super) fn needs_rays(blackboard: &mut Blackboard, context: &TickContext) -> bool {
    if let Some(own) = &mut blackboard.clues {
        own.found.retain_mut(|(id, looks)| {
            *looks = if context.scenery.corpses.contains(*id) { 0 } else { *looks + 1 };
            *looks < LOOKS_TO_FORGET
        });
    }
    is_on_watch(blackboard, context) && candidate(&[], blackboard, context).is_some()
}

/// Returns a place that it should go to, and whether it has seen the death itself.
pub(super) fn look(
    blackboard: &mut Blackboard,
    context: &TickContext,
    rays: &mut dyn Rays,
) -> Option<(Vec3, bool)> {
    is_on_watch(blackboard, context).then_some(())?;
    let mut hidden = blackboard.clues.as_mut().map(|own| std::mem::take(&mut own.hidden)).unwrap_or_default();
    for _ in 0..TRIES {
        let remains = candidate(&hidden, blackboard, context)?;
        if !(remains.is_fresh() || rays.has_budget()) {
            break;
        }
        let (eyes, mask) = (context.body.eyes(), context.config.senses.sight_mask);
        let mut heights = HEIGHTS.into_iter().take(1 + usize::from(remains.is_fresh()));
        if heights.any(|height| rays.is_clear(eyes, remains.feet + Vec3::Y * height, mask)) {
            return find(remains, blackboard, context);
        }
        hidden.insert(hidden.partition_point(|id| *id < remains.id), remains.id);
    }
    blackboard.clues().hidden = hidden;
    None
}

fn find(remains: &Remains, blackboard: &mut Blackboard, context: &TickContext) -> Option<(Vec3, bool)> {
    blackboard.clues().note(remains.id);
    blackboard.events.push_back(Event::CorpseFound(remains.id, remains.feet));
    blackboard.send(EventName::CorpseFound, context.config);
    if remains.is_fresh() {
        blackboard.send(EventName::KillSeen, context.config);
    }
    blackboard.sight.raise_suspicion();
    let is_news = blackboard.clues().last.is_none_or(|last| flat_distance(last, remains.feet) > SAME_SCENE);
    (is_news || remains.is_fresh()).then_some((remains.feet, remains.is_fresh()))
}
