//! Facing the target, winding up and striking.

use super::opening::Opening;
use super::state::{Decision, Next};
use super::{Event, Facts, Mind, StateId, following, footwork, ring};
use crate::World;
use crate::combat::Turn;
use crate::math::{flat, forward_of};
use crate::motion::Intent;
use crate::rules::{Attack, AttackType};
use crate::senses::{Actor, Focus};
use serde::{Deserialize, Serialize};

/// A swing starts once the target is within about 30 degrees of straight ahead.
const FACING_COSINE: f32 = 0.86;
/// An area reports what it touches a tick late, so a blow lasts at least this many.
const LEAST_LIVE_TICKS: f32 = 3.5;
/// How long a wind-up waits for its animation, beyond its own length.
const CUE_PATIENCE: f32 = 3.0;

#[inline]
pub(super) fn target<'a>(mind: &Mind, world: &World<'a>) -> Option<(Focus, &'a Actor)> {
    let focus = *mind.sight.focus()?;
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
pub(super) fn end_of_replaced(mind: &Mind, facts: &Facts, world: &mut World) -> Option<Next> {
    let (focus, actor) = target(mind, world).filter(|_| !mind.swing.is_under_way())?;
    let opening = Opening::of(&focus, actor, mind, facts, world);
    if matches!(ring::ask_for_turn(&focus, actor, mind, facts, world), Turn::Waiting(_)) {
        return Some(GIVE_WAY);
    }
    (mind.order.is_none() && !mind.arsenal.can_fight(&opening, 1.0, &facts.rules.combat))
        .then_some(OUT_OF_REACH)
}

pub(super) fn update(mind: &mut Mind, facts: &Facts, world: &mut World) -> Decision {
    let combat = &facts.rules.combat;
    let Some((focus, actor)) = target(mind, world) else { return Ok(Intent::REST) };
    let stand = Intent { face_at_rest: Some(actor.origin), holds_ground: true, ..Intent::REST };
    // Timers end within half a tick of zero, so that rounding never costs a whole one.
    let due = world.delta * 0.5;
    match &mut mind.swing {
        Swing::Arriving => {
            if combat.starts_on_cooldown && mind.arsenal.cooldown <= -combat.cooldown {
                mind.arsenal.cooldown = combat.cooldown;
            }
            mind.swing = Swing::Waiting;
        }
        Swing::WindingUp { time_left, .. } => *time_left -= world.delta,
        Swing::Striking(time_left) | Swing::FollowingThrough(time_left) => {
            *time_left -= world.delta;
            if *time_left <= due {
                mind.swing = Swing::Waiting;
            }
        }
        Swing::Waiting => {}
    }
    if mind.swing == Swing::Waiting {
        let opening = Opening::of(&focus, actor, mind, facts, world);
        if !mind.arsenal.can_fight(&opening, 1.0, combat) {
            return Err(OUT_OF_REACH);
        }
        let turn = ring::ask_for_turn(&focus, actor, mind, facts, world);
        if matches!(turn, Turn::Waiting(_)) {
            return Err(GIVE_WAY);
        }
        let is_due = turn == Turn::Mine && mind.arsenal.cooldown <= due;
        match following::keep_up(&opening, &focus, actor, mind, facts) {
            Some((follow, would_miss)) if would_miss || !is_due => return Ok(follow),
            None if !is_due => {
                return Ok(
                    footwork::between_attacks(&opening, &focus, actor, mind, facts, world).unwrap_or(stand)
                );
            }
            _ => {}
        }
        let offset = flat(actor.origin - facts.body.origin);
        if forward_of(facts.body.yaw).dot(offset) >= offset.length() * FACING_COSINE - 0.05
            && let Some(index) = mind.arsenal.draw(&opening, combat, &mut mind.random)
        {
            let (windup, awaits_cue) = (combat.attack(index).windup, combat.attack(index).timed_by_animation);
            let time_left = windup + if awaits_cue { CUE_PATIENCE } else { 0.0 };
            mind.swing = Swing::WindingUp { attack: index, time_left, awaits_cue };
            mind.events.push_back(Event::AttackStarted(focus.id, index));
        }
    }
    if combat.max_attackers > 0 && mind.swing.is_under_way() {
        world.turns.spend(facts.body.id, mind.arsenal.cooldown.max(world.delta * 2.0));
    }
    if let Swing::WindingUp { attack, time_left, awaits_cue } = mind.swing
        && time_left <= due
    {
        mind.events.extend(awaits_cue.then_some(Event::MissedCue));
        mind.swing = Swing::Waiting;
        mind.swing = release(attack, actor, mind, facts, world)
            .ok_or((StateId::Pursuit, "missed: the target left during the wind-up"))?;
    }
    Ok(stand)
}

/// Ends the wind-up, unless the target has got away.
fn release(index: u8, actor: &Actor, mind: &mut Mind, facts: &Facts, world: &mut World) -> Option<Swing> {
    let (combat, attack) = (&facts.rules.combat, facts.rules.combat.attack(index));
    mind.sight.check_line(facts.body, &facts.rules.senses, world);
    let focus = *mind.sight.focus()?;
    let follow_through = attack.active_time.min(combat.cooldown - attack.windup);
    let opening = Opening::of(&focus, actor, mind, facts, world);
    match attack.kind {
        AttackType::Melee if facts.body.has_hitbox => focus
            .chest_is_clear()
            .then_some(Swing::Striking(follow_through.max(world.delta * LEAST_LIVE_TICKS))),
        AttackType::Melee => {
            let reaching = Attack { min_range: 0.0, range: attack.ranges().1, ..*attack };
            mind.events.push_back(opening.suits(&reaching, 1.0).then_some(Event::Struck(focus.id, index))?);
            Some(Swing::FollowingThrough(follow_through))
        }
        AttackType::Instant | AttackType::Projectile => {
            mind.events.push_back(opening.allows_shot.then_some(Event::Fired(focus.id, index))?);
            Some(Swing::FollowingThrough(follow_through))
        }
    }
}
