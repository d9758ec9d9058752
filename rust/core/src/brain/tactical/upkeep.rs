//! The part of each tick that only those with a [`crate::brain::blackboard::Tactical`] have.

use super::{cover, focus, lobbing, support, teamwork};
use crate::brain::blackboard::{Blackboard, Tactical};
use crate::brain::context::TickContext;
use crate::brain::events::Callout;
use crate::brain::map::Services;
use crate::config::{Stance, StateId};
use crate::rules::transitions::Trigger;
use crate::world::rays::Rays;

/// Returns whether [`look`] needs rays in this tick.
pub(crate) fn begin_tick(state: StateId, blackboard: &mut Blackboard, context: &TickContext) -> bool {
    let (config, delta) = (context.config, context.delta);
    let senses_target = blackboard.sight.target().is_none_or(|target| target.sensed);
    let is_reloading = blackboard.arsenal.is_reloading(&config.combat) && !blackboard.swing.is_under_way();
    let has_target = blackboard.sight.target().is_some();
    let own = blackboard.tactical();
    own.unseen_time =
        if senses_target { 0.0 } else { own.unseen_time + delta * f32::from(!own.posture.is_hiding) };

    (own.circling.1, own.boxed_in_for) = (own.circling.1 - delta, own.boxed_in_for - delta);
    if !config.tactics.uses_cover {
        own.leave_cover();
    }
    // A timer that is held above 0 asks for nothing.
    let count_down = |timer: &mut f32, runs: bool| *timer = if runs { *timer - delta } else { delta * 0.5 };
    count_down(&mut own.cover_in, config.tactics.uses_cover && state.is_fighting());
    count_down(&mut own.arc_in, has_target && config.combat.attacks().iter().any(|attack| attack.arcs()));
    own.has_clear_arc &= has_target;
    own.focus_in -= delta;
    own.reads_targets = config.tactics.stance == Stance::Defensive || config.tactics.uses_cover;
    if !std::mem::replace(&mut own.was_reloading, is_reloading) && is_reloading {
        blackboard.call_out(Callout::Reloading);
    }
    teamwork::watch_leader(blackboard, context);
    support::update(state, blackboard, context);
    blackboard.tactical().looks_for_patient || is_focus_due(blackboard, context)
}

fn is_focus_due(blackboard: &Blackboard, context: &TickContext) -> bool {
    context.config.tactics.uses_cover
        && blackboard.sight.target().is_some()
        && !blackboard.swing.is_under_way()
        && blackboard.ordered_target().is_none()
        && blackboard.tactical.as_ref().is_some_and(|own| own.focus_in <= 0.0 && !own.posture.is_hiding)
}

pub(crate) fn look(blackboard: &mut Blackboard, context: &TickContext, rays: &mut dyn Rays) {
    if is_focus_due(blackboard, context) {
        focus::review(blackboard, context, rays);
    }
    if std::mem::take(&mut blackboard.tactical().looks_for_patient) {
        support::start(blackboard, context, rays);
    }
}

pub(crate) fn trigger(state: StateId, blackboard: &mut Blackboard, context: &TickContext) -> Option<Trigger> {
    if blackboard.swing.is_under_way() {
        return None;
    }
    let has_cover = blackboard.tactical().cover.is_some();
    teamwork::leader_trigger(state, blackboard, context).or(has_cover.then_some(Trigger::FoundCover))
}

#[inline]
pub(crate) fn has_requests(own: &Tactical) -> bool {
    own.cover_in < 0.0 || own.arc_in < 0.0
}

pub(crate) fn serve(blackboard: &mut Blackboard, context: &TickContext, services: &mut Services) {
    if blackboard.tactical().cover_in < 0.0 {
        cover::review(blackboard, context, services);
    }
    if blackboard.tactical().arc_in < 0.0 {
        lobbing::review(blackboard, context, services.rays);
    }
}
