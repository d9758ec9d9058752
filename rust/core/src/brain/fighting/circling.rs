//! The footwork of one who attacks while it moves.

use super::{distance, sidestep};
use crate::base::math::flat;
use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;
use crate::config::AttackType;
use crate::locomotion::{Gait, Goal, Intent};
use crate::rules::attack::Swing;
use crate::rules::targeting::TargetMemory;
use crate::world::actors::Actor;
use glam::Vec2;

/// As a multiple of `run_speed`.
const LUNGE_PACE: f32 = 1.3;
/// A lunge ends at this share of the attack's range.
const LUNGE_SHARE: f32 = 0.6;
/// It circles one way for a time between these, in seconds.
const CIRCLING_TIMES: (f32, f32) = (1.5, 4.0);
/// With no room to circle, it tries the other way after this many seconds.
const BLOCKED_TIME: f32 = 0.3;

/// A lunge while it winds up a melee attack, and else a step to its distance or round the target.
pub(super) fn footwork(
    target: &TargetMemory,
    actor: &Actor,
    blackboard: &mut Blackboard,
    context: &TickContext,
) -> Option<Intent> {
    let (body, motion) = (context.body, &context.config.motion);
    let attack = context.config.combat.attack(blackboard.arsenal.last_drawn);
    if blackboard.swing.is_under_way() && attack.kind == AttackType::Melee {
        let within = actor.contact_distance(body).max(attack.ranges().1 * LUNGE_SHARE);
        let lunge =
            Intent::go(Goal::chase(target.id, actor.feet(), true, within), motion.run_speed * LUNGE_PACE);
        let may_lunge = !matches!(blackboard.swing, Swing::FollowingThrough(_))
            && !blackboard.post.is_held_back(actor.origin, context.body, context.config);
        return (may_lunge && target.sensed).then_some(Intent {
            go: lunge.go,
            speed: lunge.speed,
            ..facing(actor, context)
        });
    }
    let geometry = blackboard.geometry(target, actor, context);
    if let Some(intent) = distance::between_attacks(&geometry, target, actor, blackboard, context) {
        return Some(Intent { gait: Gait::Strafing, ..intent });
    }
    circle(actor, blackboard, context)
}

fn facing(actor: &Actor, context: &TickContext) -> Intent {
    Intent {
        gait: Gait::Strafing,
        face_at_rest: Some(actor.origin),
        speed: context.config.motion.walk_speed,
        ..Intent::REST
    }
}

/// A step round the target. `None` if there is no room for one.
pub(super) fn circle(actor: &Actor, blackboard: &mut Blackboard, context: &TickContext) -> Option<Intent> {
    let (mut side, mut time_left) = blackboard.tactical().circling;
    if time_left <= 0.0 {
        side = if side == 0.0 { (blackboard.random.unit() - 0.5).signum() } else { -side };
        time_left = blackboard.random.between(CIRCLING_TIMES.0, CIRCLING_TIMES.1);
    }
    let along = flat(context.body.origin - actor.origin).normalize_or(Vec2::X).perp() * side;
    let step = sidestep::step(
        &mut blackboard.footwork.positioning().ring_step,
        along,
        facing(actor, context),
        context,
    );
    blackboard.tactical().circling =
        (side, if step.is_some() { time_left } else { time_left.min(BLOCKED_TIME) });
    step
}
