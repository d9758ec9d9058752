//! What takes a body over for a moment, whatever its state wants: a danger, a dodge, a block or a spell.

use crate::brain::blackboard::Blackboard;
use crate::brain::context::TickContext;

use crate::base::math::flat;
use crate::locomotion::{Gait, Go, Intent};
use crate::tactics::Evasion;
use glam::Vec2;

/// As a multiple of `run_speed`.
const DODGE_PACE: f32 = 1.6;

#[cold]
pub(crate) fn overrule(intent: Intent, blackboard: &Blackboard, context: &TickContext) -> Intent {
    let (body, speed) = (context.body, context.config.motion.run_speed);
    if intent.gait == Gait::Shoved || !intent.takes_room || blackboard.is_rooted() {
        return intent;
    }
    let heading = match intent.go {
        Go::To(goal) => flat(goal.at - body.origin),
        Go::Along(way) => way,
        Go::Nowhere | Go::Leap(_) => Vec2::ZERO,
    };
    let has_floor = |step| context.nav.has_floor_along(context.spot, step, context.access.with_doors_shut());
    let dodge = blackboard.tactical.as_ref().and_then(|own| own.defence.dodge()).unwrap_or_default();
    let stand = Intent { face_at_rest: intent.face_at_rest, ..Intent::REST };
    match (
        context.board.dangers.evade(body.feet(), body.shape.radius, heading, has_floor),
        &blackboard.tactical,
    ) {
        (Some(Evasion::Run(way)), _) => Intent { go: Go::Along(way), speed, ..Intent::REST },
        (Some(Evasion::Wait), _) => stand,
        _ if dodge != Vec2::ZERO => {
            Intent { go: Go::Along(dodge), speed: speed * DODGE_PACE, gait: Gait::Strafing, ..stand }
        }
        (_, Some(own)) if own.cast.is_some() => {
            let patient = own.cast.and_then(|cast| context.actors.living(cast.patient));
            Intent { face_at_rest: patient.map(|patient| patient.origin), ..Intent::REST }
        }
        _ => intent,
    }
}
