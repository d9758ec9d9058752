//! One attack, from its wind-up to the end of its recovery.

use super::travel;
use crate::base::ids::ActorId;
use crate::brain::blackboard::{Blackboard, Commitment};
use crate::brain::context::TickContext;
use crate::brain::events::{Callout, Event};
use crate::config::{Attack, AttackType, Combat};
use crate::locomotion::Intent;
use crate::rules::attack::{AttackGeometry, COMBO_WINDOW, Shots, Swing};
use glam::Vec2;

/// An area reports what it touches a tick late, so a hitbox is live for at least this many ticks.
const LEAST_LIVE_TICKS: f32 = 3.5;
/// How long a wind-up waits for its animation, beyond its own length. In seconds.
const CUE_PATIENCE: f32 = 3.0;

/// How the target is placed as a wind-up ends.
pub(super) struct Opening {
    pub geometry: AttackGeometry,
    /// A hitbox decides whether a melee attack hits, if nothing is in between.
    pub suits_hitbox: Option<bool>,
}

/// `way` is the unit direction of the target.
pub(super) fn start(
    index: u8,
    target: ActorId,
    way: Vec2,
    blackboard: &mut Blackboard,
    context: &TickContext,
) {
    let attack = context.config.combat.attack(index);
    let time_left = attack.windup + if attack.timed_by_animation { CUE_PATIENCE } else { 0.0 };
    blackboard.swing = Swing::WindingUp { attack: index, time_left, awaits_cue: attack.timed_by_animation };
    if attack.is_committed() {
        blackboard.commitment = Some(Commitment::new(index, context.body.feet(), way));
    }
    blackboard.events.push_back(Event::AttackStarted(target, index));
    if attack.arcs() && attack.blast_radius > 0.0 {
        blackboard.call_out(Callout::Grenade);
    }
}

/// Runs its timers. Returns whether a combo has just got to its next attack.
#[inline]
pub(super) fn advance(blackboard: &mut Blackboard, context: &TickContext) -> bool {
    if let Some(own) = &mut blackboard.commitment {
        // The player is owed the whole wind-up to see it.
        if own.zone.is_none() {
            return false;
        }
        own.elapsed += context.delta;
    }
    match &mut blackboard.swing {
        Swing::WindingUp { time_left, .. } | Swing::Bursting { time_left, .. } => *time_left -= context.delta,
        Swing::Striking(time_left) | Swing::FollowingThrough(time_left) | Swing::Recovering(time_left) => {
            *time_left -= context.delta;
            return context.is_due(*time_left) && end_phase(blackboard, context);
        }
        _ => {}
    }
    false
}

fn end_phase(blackboard: &mut Blackboard, context: &TickContext) -> bool {
    let combat = &context.config.combat;
    let attack = combat.attack(blackboard.arsenal.last_drawn);
    blackboard.commitment = None;
    blackboard.swing = match blackboard.swing {
        _ if attack.self_destructs => Swing::Spent,
        Swing::Recovering(_) => Swing::Waiting,
        _ if attack.recovery_time > 0.0 => Swing::Recovering(attack.recovery_time),
        _ => Swing::Waiting,
    };
    if blackboard.swing != Swing::Waiting {
        return false;
    }
    blackboard.events.push_back(Event::AttackFinished);
    let goes_on = blackboard.arsenal.follow_up(combat);
    goes_on.then(|| blackboard.token.spend(COMBO_WINDOW)).is_some()
}

/// Whether its attack, and any combo, is over in this tick.
pub(crate) fn is_ending(blackboard: &Blackboard, context: &TickContext) -> bool {
    let combat = &context.config.combat;
    let attack = combat.attack(blackboard.arsenal.last_drawn);
    let time_left = match blackboard.swing {
        Swing::Striking(time_left) | Swing::FollowingThrough(time_left) => {
            time_left.max(0.0) + attack.recovery_time
        }
        Swing::Recovering(time_left) => time_left,
        _ => return false,
    };
    context.is_due(time_left - context.delta)
        && !attack.self_destructs
        && !blackboard.arsenal.has_link_left(combat)
}

fn follow_through(attack: &Attack, combat: &Combat) -> Swing {
    Swing::FollowingThrough(match () {
        _ if attack.self_destructs => 0.0,
        _ if attack.next.is_some() || attack.recovery_time > 0.0 => attack.active_time,
        _ => attack.active_time.min(combat.cooldown - attack.windup),
    })
}

/// Ends a wind-up that is due, and fires the shots that are. Returns false if the target has got away, and that is the
/// end of it. `opening` is `None` for an attack that goes ahead in any case.
pub(super) fn carry_on(
    target: ActorId,
    opening: impl FnOnce(&Blackboard) -> Option<Opening>,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> bool {
    let combat = &context.config.combat;
    match blackboard.swing {
        _ if blackboard.commitment.as_ref().is_some_and(|own| own.zone.is_none()) => {}
        Swing::WindingUp { attack: index, time_left, awaits_cue } if context.is_due(time_left) => {
            let attack = combat.attack(index);
            blackboard.events.extend(awaits_cue.then_some(Event::MissedCue));
            let opening = opening(blackboard).filter(|_| blackboard.commitment.is_none());
            // A miss must leave it as open as a hit would.
            let goes_on = attack.next.is_some() || attack.recovery_time > 0.0 || attack.self_destructs;
            let swing = release(index, target, opening, blackboard, context);
            blackboard.swing =
                swing.or(goes_on.then(|| follow_through(attack, combat))).unwrap_or(Swing::Waiting);
            blackboard.events.extend((blackboard.swing == Swing::Waiting).then_some(Event::AttackFinished));
            return blackboard.swing != Swing::Waiting;
        }
        Swing::Bursting { attack, fired, time_left } if context.is_due(time_left) => {
            blackboard.swing = fire((attack, fired, time_left), target, blackboard, context);
        }
        _ => {}
    }
    true
}

/// `None` if the target has got away.
fn release(
    index: u8,
    target: ActorId,
    opening: Option<Opening>,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Swing> {
    let (combat, attack) = (&context.config.combat, context.config.combat.attack(index));
    let event = match (attack.kind, opening) {
        _ if attack.is_support() => Event::Supported(context.body.id, index),
        _ if attack.travels() => {
            blackboard.commitment.as_mut()?.awaits_rays = true;
            return Some(Swing::Travelling);
        }
        (AttackType::Melee, Some(Opening { geometry, suits_hitbox })) if attack.blast_radius == 0.0 => {
            if let (Some(is_clear), Swing::FollowingThrough(time)) =
                (suits_hitbox, follow_through(attack, combat))
            {
                return is_clear.then_some(Swing::Striking(time.max(context.delta * LEAST_LIVE_TICKS)));
            }
            geometry.reaches(attack.ranges().1).then_some(Event::Struck(target, index))?
        }
        // A sweep and a throw go ahead, wherever the target is by now.
        (AttackType::Instant | AttackType::Projectile, Some(Opening { geometry, .. }))
            if !attack.arcs() && !geometry.is_clear_for(attack) =>
        {
            return None;
        }
        _ => return Some(fire((index, 0, 0.0), target, blackboard, context)),
    };
    blackboard.events.push_back(event);
    Some(follow_through(attack, combat))
}

/// All the shots that are due. `time_left` is 0 or less.
fn fire(
    (index, first, time_left): (u8, u16, f32),
    target: ActorId,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Swing {
    let (combat, attack) = (&context.config.combat, context.config.combat.attack(index));
    let left = attack.shots().saturating_sub(first);
    let due = if attack.shot_interval > 0.0 {
        (context.delta * 0.5 - time_left) / attack.shot_interval
    } else {
        f32::MAX
    };
    let count = (due as u16).saturating_add(1).min(left);
    blackboard.events.push_back(Event::Fired(target, index, Shots { first, count }));
    if count == left {
        return follow_through(attack, combat);
    }
    Swing::Bursting {
        attack: index,
        fired: first + count,
        time_left: time_left + attack.shot_interval * f32::from(count),
    }
}

/// What its body has to do, if its attack leaves it no choice.
#[inline]
pub(super) fn posture(target: ActorId, blackboard: &mut Blackboard, context: &TickContext) -> Option<Intent> {
    if blackboard.swing == Swing::Travelling {
        if let Some(intent) = travel::advance(target, blackboard, context) {
            return Some(intent);
        }
        let combat = &context.config.combat;
        blackboard.swing = follow_through(combat.attack(blackboard.arsenal.last_drawn), combat);
    }
    let face_at_rest = blackboard.commitment.as_ref().map(|own| own.ahead(context.body.origin));
    (face_at_rest.is_some() || matches!(blackboard.swing, Swing::Recovering(_))).then_some(Intent {
        face_at_rest,
        holds_ground: true,
        ..Intent::REST
    })
}
