//! The attack that a corpse makes.

use super::swinging;
use crate::base::ids::ActorId;
use crate::base::math::forward_of;
use crate::base::names::NOBODY;
use crate::brain::blackboard::{Blackboard, Commitment};
use crate::brain::context::TickContext;
use crate::config::Combat;
use crate::rules::attack::{Swing, flight_range};

/// The dead have no target, so it is the nearest whom it would have hunted.
pub(crate) fn victim(blackboard: &Blackboard, context: &TickContext) -> Option<ActorId> {
    let TickContext { body, config, actors, .. } = *context;
    let range = flight_range(config.combat.on_death.as_ref()?);
    let is_foe =
        |id, _, _| id != body.id && actors.living(id).is_some_and(|it| !it.sides_with(config.senses.faction));
    let nearest = config
        .senses
        .target_groups
        .iter()
        .filter_map(|group| actors.nearest(group.0, body.origin, range, is_foe));
    blackboard.sight.assigned_target().or_else(|| Some(nearest.min_by(|a, b| a.1.total_cmp(&b.1))?.0))
}

/// Returns whether the corpse has to stay for it.
#[inline]
pub(crate) fn update(blackboard: &mut Blackboard, context: &TickContext) -> bool {
    let attack = match (&context.config.combat.on_death, blackboard.swing) {
        (None, _) | (_, Swing::Waiting | Swing::FollowingThrough(_)) => {
            (blackboard.swing, blackboard.commitment) = (Swing::Waiting, None);
            return false;
        }
        (Some(attack), _) => attack,
    };
    if blackboard.swing == Swing::Arriving {
        let body = context.body;
        blackboard.swing =
            Swing::WindingUp { attack: Combat::ON_DEATH, time_left: attack.windup, awaits_cue: false };
        blackboard.commitment = (!attack.is_support())
            .then(|| Commitment::new(Combat::ON_DEATH, body.feet(), forward_of(body.yaw)));
    } else {
        swinging::advance(blackboard, context);
    }
    swinging::carry_on(victim(blackboard, context).unwrap_or(NOBODY), |_| None, blackboard, context);
    true
}
