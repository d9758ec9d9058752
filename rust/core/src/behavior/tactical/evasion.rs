//! What takes a body over for a moment, whatever its state wants: a danger, a dodge, a block or a spell.

use crate::behavior::blackboard::Blackboard;
use crate::behavior::context::TickContext;
use crate::behavior::events::Callout;
use crate::config::Tactics;
use crate::locomotion::{Gait, Go, Intent};
use crate::math::flat;
use crate::tactics::Evasion;
use glam::Vec2;

/// A dodge or a block lasts this many seconds, and no dodge follows either for this many more.
const DEFENCE_TIME: f32 = 0.35;
const DODGE_COOLDOWN: f32 = 0.8;
/// As a multiple of `run_speed`.
const DODGE_PACE: f32 = 1.6;
/// It blocks what comes from within 60 degrees of straight ahead.
const BLOCK_COSINE: f32 = 0.5;

#[cold]
pub(crate) fn overrule(intent: Intent, blackboard: &Blackboard, context: &TickContext) -> Intent {
    let (body, speed) = (context.body, context.config.motion.run_speed);
    if intent.gait == Gait::Shoved || !intent.takes_room {
        return intent;
    }
    let heading = match intent.go {
        Go::To(goal) => flat(goal.at - body.origin),
        Go::Along(way) => way,
        Go::Nowhere => Vec2::ZERO,
    };
    let has_floor = |step| context.nav.has_floor_along(context.spot, step, context.access.with_doors_shut());
    let stand = Intent { face_at_rest: intent.face_at_rest, ..Intent::REST };
    match (
        context.board.dangers.evade(body.feet(), body.shape.radius, heading, has_floor),
        &blackboard.tactical,
    ) {
        (Some(Evasion::Run(way)), _) => Intent { go: Go::Along(way), speed, ..Intent::REST },
        (Some(Evasion::Wait), _) => stand,
        (_, Some(own)) if own.defence.1 > 0.0 && own.defence.0 != Vec2::ZERO => {
            Intent { go: Go::Along(own.defence.0), speed: speed * DODGE_PACE, gait: Gait::Strafing, ..stand }
        }
        (_, Some(own)) if own.cast.is_some() => {
            let patient = own.cast.and_then(|cast| context.actors.living(cast.patient));
            Intent { face_at_rest: patient.map(|patient| patient.origin), ..Intent::REST }
        }
        _ => intent,
    }
}

/// The share of a hit's damage that it takes. `towards` is the unit direction to the attacker.
pub(crate) fn defend(ahead: Vec2, towards: Vec2, blackboard: &mut Blackboard, tactics: &Tactics) -> f32 {
    let may_dodge = blackboard.tactical().dodge_in <= 0.0;
    let (callout, way, share) = if may_dodge && blackboard.random.unit() < tactics.dodge_chance {
        (Callout::Dodge, towards.perp() * (blackboard.random.unit() - 0.5).signum(), 0.0)
    } else if ahead.dot(towards) >= BLOCK_COSINE && blackboard.random.unit() < tactics.block_chance {
        (Callout::Block, Vec2::ZERO, tactics.blocked_damage)
    } else {
        return 1.0;
    };
    blackboard.tactical().defence = (way, DEFENCE_TIME);
    blackboard.tactical().dodge_in = DEFENCE_TIME + DODGE_COOLDOWN;
    blackboard.call_out(callout);
    share
}
