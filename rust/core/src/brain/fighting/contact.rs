//! Hurting whoever it touches, and being hurt by whoever lands on it.

use crate::base::body::Body;
use crate::base::ids::ActorId;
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

/// After a stomp it neither hurts by touch nor can be stomped for this many seconds.
const STOMP_TIME: f32 = 0.3;
/// One who stomps comes down at this many metres a second, at least.
const LEAST_DESCENT: f32 = 0.5;
/// Nobody falls this many metres between two decisions of a member.
const STOMP_FORESIGHT: f32 = 6.0;

/// Feet that are this many metres above its head touch it.
fn headroom(body: &Body) -> f32 {
    if body.shape.is_side_on { TOUCH_MARGIN } else { VERTICAL_REACH }
}

/// Those who may be within so many metres of touching it. Even with friendly fire it has only foes, or a crowd would grind itself
/// down.
fn foes_near<'a>(
    margin: f32,
    blackboard: &Blackboard,
    context: &TickContext<'a>,
) -> impl Iterator<Item = (ActorId, &'a Actor)> + use<'a> {
    let TickContext { body, config, actors, .. } = *context;
    let known =
        blackboard.sight.target().map(|it| it.id).or(blackboard.sight.assigned_target()).unwrap_or(NOBODY);
    let reach = body.shape.radius + body.shape.height.max(body.shape.half_size.y) + margin;
    let near = blackboard.shooter(body.id, known, config).caught_in(
        body.shape.chest(body.origin),
        reach,
        config,
        actors,
    );
    near.into_iter().filter_map(move |id| {
        Some((id, actors.living(id).filter(|it| !it.sides_with(config.senses.faction))?))
    })
}

pub(crate) fn watch_for_stomps(blackboard: &mut Blackboard, context: &TickContext) {
    let TickContext { body, config, delta, .. } = *context;
    let lands = |actor: &Actor| {
        let (descent, it) = (-actor.last_velocity.dot(config.view().up()), actor.facing(body));
        let half_height =
            if body.shape.is_side_on { body.shape.half_size.y } else { body.shape.height * 0.5 };
        descent > LEAST_DESCENT
            && (-half_height.max(descent * delta)..=headroom(body)).contains(&actor.vertical_gaps(body)[0])
            && it.distance_across(body) - it.contact_distance(body) <= TOUCH_MARGIN
    };
    let (foes, own) = (foes_near(STOMP_FORESIGHT, blackboard, context), blackboard.condition());
    (own.stomp_in, own.has_foe_near) = ((own.stomp_in - delta).max(0.0), false);
    let stomper = foes.inspect(|_| own.has_foe_near = true).find(|foe| lands(foe.1));
    if let Some((id, _)) = stomper.filter(|_| own.stomp_in == 0.0) {
        (own.stomp_in, own.contact_in) = (STOMP_TIME, STOMP_TIME);
        blackboard.events.push_back(Event::Stomped(id));
    }
}

pub(crate) fn update(blackboard: &mut Blackboard, context: &TickContext) {
    let TickContext { body, config, delta, .. } = *context;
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
        let actor = actor.facing(body);
        let (rise, [above, below]) = (actor.feet().y - body.feet().y, actor.vertical_gaps(body));
        let gap = actor.distance_across(body) - actor.contact_distance(body);
        // Or the top of any crate would be safe from it.
        let leans = || gap <= LEAN && rise > VERTICAL_REACH && must_lean(&actor, context);
        (gap <= TOUCH_MARGIN || leans())
            && above <= headroom(body)
            && (below <= 0.0 || (-VERTICAL_REACH..0.0).contains(&rise))
    };
    for (id, actor) in foes_near(LEAN, blackboard, context) {
        if Some(id) != behind_wall && touches(actor) {
            blackboard.condition().contact_in = time_left + PULSE_TIME;
            blackboard.events.push_back(Event::Struck(id, Combat::CONTACT));
        }
    }
}
