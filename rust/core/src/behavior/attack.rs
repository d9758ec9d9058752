//! Facing the target, winding up and striking.

use super::attack_geometry::AttackGeometry;
use super::blackboard::Blackboard;
use super::state::{Decision, Next, StateId};
use super::{Event, TickContext, following, footwork, ring};
use crate::agent::World;
use crate::combat::Turn;
use crate::config::{Attack, AttackType};
use crate::locomotion::Intent;
use crate::math::{flat, forward_of};
use crate::perception::{Actor, TargetMemory};
use serde::{Deserialize, Serialize};

/// A swing starts once the target is within about 30 degrees of straight ahead.
const FACING_COSINE: f32 = 0.86;
/// An area reports what it touches a tick late, so a blow lasts at least this many.
const LEAST_LIVE_TICKS: f32 = 3.5;
/// How long a wind-up waits for its animation, beyond its own length.
const CUE_PATIENCE: f32 = 3.0;

#[inline]
pub(super) fn target<'a>(blackboard: &Blackboard, world: &World<'a>) -> Option<(TargetMemory, &'a Actor)> {
    let focus = *blackboard.sight.focus()?;
    Some((focus, world.cast.living(focus.id)?))
}

/// The names of these variants and fields are part of the saved format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Swing {
    #[default]
    Arriving,
    Waiting,
    WindingUp {
        attack: u8,
        time_left: f32,
        awaits_cue: bool,
    },
    /// With the time left.
    Striking(f32),
    FollowingThrough(f32),
}

impl Swing {
    pub fn is_striking(&self) -> bool {
        matches!(self, Self::Striking(_))
    }

    pub fn is_under_way(&self) -> bool {
        !matches!(self, Self::Arriving | Self::Waiting)
    }

    pub fn has_landed(&self) -> bool {
        matches!(self, Self::Striking(_) | Self::FollowingThrough(_))
    }

    pub fn cue(&mut self) {
        if let Self::WindingUp { time_left, awaits_cue, .. } = self {
            (*time_left, *awaits_cue) = (0.0, false);
        }
    }
}

const GIVE_WAY: Next = (StateId::Pursuit, "waits for its turn to attack");
const OUT_OF_REACH: Next = (StateId::Pursuit, "the target is out of reach");

/// Keeps up the turn of an attack that the game carries out, and says when it is over.
pub(super) fn end_of_replaced(
    blackboard: &Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Next> {
    let (focus, actor) = target(blackboard, world).filter(|_| !blackboard.swing.is_under_way())?;
    let geometry = AttackGeometry::of(&focus, actor, blackboard, context, world);
    if matches!(ring::ask_for_turn(&focus, actor, blackboard, context, world), Turn::Waiting(_)) {
        return Some(GIVE_WAY);
    }
    (blackboard.order.is_none() && !blackboard.arsenal.can_fight(&geometry, 1.0, &context.config.combat))
        .then_some(OUT_OF_REACH)
}

pub(super) fn update(blackboard: &mut Blackboard, context: &TickContext, world: &mut World) -> Decision {
    let combat = &context.config.combat;
    let Some((focus, actor)) = target(blackboard, world) else { return Ok(Intent::REST) };
    let stand = Intent { face_at_rest: Some(actor.origin), holds_ground: true, ..Intent::REST };
    // Timers end within half a tick of zero, so that rounding never costs a whole one.
    let due = world.delta * 0.5;
    match &mut blackboard.swing {
        Swing::Arriving => {
            if combat.starts_on_cooldown && blackboard.arsenal.cooldown <= -combat.cooldown {
                blackboard.arsenal.cooldown = combat.cooldown;
            }
            blackboard.swing = Swing::Waiting;
        }
        Swing::WindingUp { time_left, .. } => *time_left -= world.delta,
        Swing::Striking(time_left) | Swing::FollowingThrough(time_left) => {
            *time_left -= world.delta;
            if *time_left <= due {
                blackboard.swing = Swing::Waiting;
            }
        }
        Swing::Waiting => {}
    }
    if blackboard.swing == Swing::Waiting {
        let geometry = AttackGeometry::of(&focus, actor, blackboard, context, world);
        if !blackboard.arsenal.can_fight(&geometry, 1.0, combat) {
            return Err(OUT_OF_REACH);
        }
        let turn = ring::ask_for_turn(&focus, actor, blackboard, context, world);
        if matches!(turn, Turn::Waiting(_)) {
            return Err(GIVE_WAY);
        }
        let is_due = turn == Turn::Mine && blackboard.arsenal.cooldown <= due;
        match following::keep_up(&geometry, &focus, actor, blackboard, context) {
            Some((follow, would_miss)) if would_miss || !is_due => return Ok(follow),
            None if !is_due => {
                return Ok(footwork::between_attacks(&geometry, &focus, actor, blackboard, context, world)
                    .unwrap_or(stand));
            }
            _ => {}
        }
        let offset = flat(actor.origin - context.body.origin);
        if forward_of(context.body.yaw).dot(offset) >= offset.length() * FACING_COSINE - 0.05
            && let Some(index) = blackboard.arsenal.draw(&geometry, combat, &mut blackboard.random)
        {
            let (windup, awaits_cue) = (combat.attack(index).windup, combat.attack(index).timed_by_animation);
            let time_left = windup + if awaits_cue { CUE_PATIENCE } else { 0.0 };
            blackboard.swing = Swing::WindingUp { attack: index, time_left, awaits_cue };
            blackboard.events.push_back(Event::AttackStarted(focus.id, index));
        }
    }
    if combat.max_attackers > 0 && blackboard.swing.is_under_way() {
        world.turns.spend(context.body.id, blackboard.arsenal.cooldown.max(world.delta * 2.0));
    }
    if let Swing::WindingUp { attack, time_left, awaits_cue } = blackboard.swing
        && time_left <= due
    {
        blackboard.events.extend(awaits_cue.then_some(Event::MissedCue));
        blackboard.swing = Swing::Waiting;
        blackboard.swing = release(attack, actor, blackboard, context, world)
            .ok_or((StateId::Pursuit, "missed: the target left during the wind-up"))?;
    }
    Ok(stand)
}

/// Ends the wind-up, unless the target has got away.
fn release(
    index: u8,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
    world: &mut World,
) -> Option<Swing> {
    let (combat, attack) = (&context.config.combat, context.config.combat.attack(index));
    blackboard.sight.check_line(context.body, &context.config.senses, world);
    let focus = *blackboard.sight.focus()?;
    let follow_through = attack.active_time.min(combat.cooldown - attack.windup);
    let geometry = AttackGeometry::of(&focus, actor, blackboard, context, world);
    match attack.kind {
        AttackType::Melee if context.body.has_hitbox => focus
            .chest_is_clear()
            .then_some(Swing::Striking(follow_through.max(world.delta * LEAST_LIVE_TICKS))),
        AttackType::Melee => {
            let reaching = Attack { min_range: 0.0, range: attack.ranges().1, ..*attack };
            blackboard
                .events
                .push_back(geometry.suits(&reaching, 1.0).then_some(Event::Struck(focus.id, index))?);
            Some(Swing::FollowingThrough(follow_through))
        }
        AttackType::Instant | AttackType::Projectile => {
            blackboard.events.push_back(geometry.allows_shot.then_some(Event::Fired(focus.id, index))?);
            Some(Swing::FollowingThrough(follow_through))
        }
    }
}
