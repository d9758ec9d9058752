//! A charge or a leap, from the end of its wind-up.

use crate::base::ids::ActorId;
use crate::base::math::{flat, flat_distance};
use crate::brain::blackboard::{Blackboard, Commitment};
use crate::brain::context::TickContext;
use crate::brain::events::Event;
use crate::locomotion::{Gait, Go, Goal, Intent, Progress};
use crate::rules::attack::{Shots, strike_radius};

/// In metres: it is at the end of its charge, and near enough to its mark for a leap to hit.
const ARRIVAL_DISTANCE: f32 = 0.02;
const LANDING_DISTANCE: f32 = 1.5;
/// A charge that a body holds up is over this many seconds after it should have been.
const CHARGE_PATIENCE: f32 = 0.15;
/// A flier has to gather speed, and so gets this many more seconds. It is there from this many metres.
const SWOOP_PATIENCE: f32 = 2.0;
const SWOOP_DISTANCE: f32 = 0.5;
/// Members of a horde are listed a tick late, so a charge looks this many metres further for its victims.
const VICTIM_MARGIN: f32 = 1.0;

/// `None` once it is over.
pub(super) fn advance(target: ActorId, blackboard: &mut Blackboard, context: &TickContext) -> Option<Intent> {
    let own = blackboard.commitment.as_deref_mut()?;
    let attack = context.config.combat.attack(own.attack);
    let facing =
        Intent { face_at_rest: Some(own.ahead(context.body.origin)), holds_ground: true, ..Intent::REST };
    if own.awaits_rays && attack.leaps() {
        return Some(facing);
    }
    let go = match () {
        _ if own.is_blocked => None,
        _ if context.config.motion.flies() => swoop(own, target, context).map(|go| (go, attack.travel_speed)),
        _ if attack.leaps() => leap(own).map(|go| (go, 0.0)),
        _ => charge(own, context).map(|speed| (Go::Along(own.way), speed)),
    };
    own.travel_time += context.delta;
    if !attack.leaps() {
        strike_those_in_the_way(target, blackboard, context);
    } else if go.is_none() && flat_distance(context.body.origin, own.to) < LANDING_DISTANCE {
        blackboard.events.push_back(Event::Fired(target, own.attack, Shots::ONE));
    }
    go.map(|(go, speed)| Intent { go, speed, gait: Gait::Charging, ..facing })
}

fn leap(own: &Commitment) -> Option<Go> {
    let go = if own.travel_time == 0.0 { Go::Leap(own.leap()) } else { Go::Nowhere };
    (own.travel_time <= own.duration).then_some(go)
}

fn swoop(own: &Commitment, target: ActorId, context: &TickContext) -> Option<Go> {
    let has_way_to_go = flat(own.to - context.body.origin).dot(own.way) > SWOOP_DISTANCE;
    (has_way_to_go && own.travel_time < own.duration + SWOOP_PATIENCE)
        .then(|| Go::To(Goal::chase(target, own.to, false, 0.0)))
}

/// The speed of its next step.
fn charge(own: &mut Commitment, context: &TickContext) -> Option<f32> {
    let left = flat(own.to - context.body.origin).dot(own.way);
    let speed = context.config.combat.attack(own.attack).travel_speed.min(left / context.delta);
    // A door may have shut since, along which it would slide.
    let step = own.way * (speed * context.delta - ARRIVAL_DISTANCE).max(0.0);
    let has_floor = context.nav.has_floor_along(context.spot, step, context.access.with_doors_shut())
        && (own.travel_time == 0.0 || context.trip.progress != Progress::Unreachable);
    own.awaits_rays = true;
    (left > ARRIVAL_DISTANCE && has_floor && own.travel_time < own.duration + CHARGE_PATIENCE)
        .then_some(speed)
}

fn strike_those_in_the_way(
    target: ActorId,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<()> {
    let TickContext { body, config, actors, delta, .. } = *context;
    let shooter = blackboard.shooter(body.id, target, config);
    let own = blackboard.commitment.as_deref_mut()?;
    let (attack, zone) = (config.combat.attack(own.attack), own.zone.as_ref()?);
    let ground = body.feet().with_y(if config.motion.flies() { own.to.y } else { body.feet().y });
    let step = attack.travel_speed * delta;
    let radius = strike_radius(attack, body.shape.radius + VICTIM_MARGIN) + step + body.shape.height;
    for id in shooter.caught_in(ground, radius, config, actors) {
        let actor = actors.living(id)?;
        let reach = strike_radius(attack, actor.facing(body).contact_distance(body));
        let along = flat(actor.footing_towards(ground) - ground).dot(own.way);
        if (-reach - step..=reach).contains(&along) && zone.catches(actor) && !own.struck.contains(&id) {
            own.struck.push(id);
            blackboard.events.push_back(Event::Struck(id, own.attack));
        }
    }
    Some(())
}
