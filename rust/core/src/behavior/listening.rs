//! Hearing noises, and allies who call for help.

use super::blackboard::{Blackboard, Lead};
use super::context::TickContext;
use super::events::Event;
use crate::perception::{PerceptionEvent, Rays, Sound};

#[inline]
pub(super) fn might_hear(context: &TickContext) -> bool {
    context.sounds.audible().iter().any(|sound| sound.reach(context.body, &context.config.senses).is_some())
}

/// Only what it found out for itself is passed on, so a call never sets off another.
pub(super) fn call_for_help(blackboard: &mut Blackboard, context: &TickContext) {
    let TickContext { body, config, .. } = *context;
    blackboard.call = (config.hunt.alert_range > 0.0).then(|| {
        Box::new(Sound {
            at: body.shape.point(body.origin, 0.5),
            radius: config.hunt.alert_range,
            source: Some(body.id),
            faction: config.senses.faction,
            report: blackboard.sight.focus().map(|focus| (focus.id, focus.memory.last_seen)),
        })
    });
}

pub(super) fn listen_for_allies(
    blackboard: &mut Blackboard,
    context: &TickContext,
    rays: &mut dyn Rays,
) -> Option<PerceptionEvent> {
    let (config, senses) = (context.config, &context.config.senses);
    if blackboard.sight.focus().is_some() {
        return None;
    }
    let (id, at) =
        context.sounds.audible().iter().filter(|call| call.faction == senses.faction).find_map(|call| {
            call.report.filter(|(id, at)| {
                // A faction stands together. Others join in only against their own kind of prey.
                let stands_together = senses.faction.is_some() && blackboard.sight.named().is_none();
                *id != context.body.id
                    && blackboard.post.is_worth_going(*at, config)
                    && call.reaches(context.body, senses, rays)
                    && context.actors.living(*id).is_some()
                    && (stands_together || blackboard.sight.would_hunt(*id, senses, context.actors))
            })
        })?;
    blackboard.sight.learn_of(id, at, context.body, config, context.actors);
    Some(PerceptionEvent::Found("an ally called for help"))
}

pub(super) fn listen_for_noise(
    blackboard: &mut Blackboard,
    context: &TickContext,
    rays: &mut dyn Rays,
) -> Option<Lead> {
    let (body, senses) = (context.body, &context.config.senses);
    let focus = blackboard.sight.focus().copied();
    let matters = |noise: &&Sound| match focus {
        _ if noise.report.is_some() => false,
        Some(focus) => !focus.sensed && noise.source == Some(focus.id),
        None => senses.faction.is_none() || noise.faction != senses.faction,
    };
    let heard =
        context.sounds.audible().iter().filter(matters).filter(|noise| noise.reaches(body, senses, rays));
    let noise = heard.min_by(|a, b| a.at.distance(body.origin).total_cmp(&b.at.distance(body.origin)))?;
    blackboard.events.push_back(Event::Heard(noise.at, noise.source));
    if let Some(focus) = focus {
        blackboard.sight.learn_of(focus.id, noise.at, body, context.config, context.actors);
    }
    blackboard.post.is_within_leash(noise.at, 0.0, context.config).then(|| Lead::place(noise.at))
}
