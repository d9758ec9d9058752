//! Hurting whoever it touches.

use crate::base::names::NOBODY;
use crate::brain::blackboard::{Blackboard, must_lean};
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::config::Combat;
use crate::rules::attack::{LEAN, VERTICAL_REACH};
use crate::world::actors::Actor;

/// A touch hurts at once, and then this often, in seconds.
pub(crate) const PULSE_TIME: f32 = 0.25;
/// Bodies that collide never quite overlap, so they touch from this many metres.
const TOUCH_MARGIN: f32 = 0.15;

pub(crate) fn update(blackboard: &mut Blackboard, context: &TickContext) {
    let TickContext { body, config, actors, delta, .. } = *context;
    let time_left = blackboard.condition.as_mut().map_or(0.0, |own| {
        own.contact_in = if own.contact_in > 0.0 { own.contact_in - delta } else { 0.0 };
        own.contact_in
    });
    if !context.is_due(time_left) {
        return;
    }
    let target = blackboard.sight.target();
    let behind_wall =
        target.filter(|it| it.visible_part.is_none() && config.senses.requires_line_of_sight).map(|it| it.id);
    let touches = |actor: &Actor| {
        let (actor, heights) = (actor.facing(body), -VERTICAL_REACH..=body.shape.height + VERTICAL_REACH);
        let rise = actor.feet().y - body.feet().y;
        let gap = (actor.origin - body.origin).with_y(0.0).length() - actor.contact_distance(body);
        // Or the top of any crate would be safe from it.
        let leans = || gap <= LEAN && rise > VERTICAL_REACH && must_lean(&actor, context);
        (gap <= TOUCH_MARGIN || leans())
            && (heights.contains(&rise) || rise < 0.0 && -rise <= actor.shape.height)
    };
    let known = target.map(|it| it.id).or(blackboard.sight.assigned_target()).unwrap_or(NOBODY);
    let near = blackboard.shooter(body.id, known, config).caught_in(
        body.shape.chest(body.origin),
        body.shape.radius + body.shape.height + LEAN,
        config,
        actors,
    );
    // Even with friendly fire, or a crowd would grind itself down.
    let is_foe = |actor: &&Actor| !actor.sides_with(config.senses.faction);
    for id in near {
        if Some(id) != behind_wall && actors.living(id).filter(is_foe).is_some_and(touches) {
            blackboard.condition().contact_in = time_left + PULSE_TIME;
            blackboard.events.push_back(Event::Struck(id, Combat::CONTACT));
        }
    }
}
