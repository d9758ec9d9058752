//! Whether a shot would pass too near to an ally.

use super::context::TickContext;
use crate::config::AttackType;
use crate::rules::attack::Shooter;
use crate::rules::targeting::{Sight, TargetMemory};
use glam::Vec3;

#[inline]
pub(crate) fn endangers_ally(
    from: Vec3,
    to: Vec3,
    target: &TargetMemory,
    sight: &Sight,
    context: &TickContext,
) -> bool {
    let TickContext { body, config, actors, crowd, board, .. } = *context;
    let shooter = Shooter { id: body.id, target: target.id, hunts_groups: true };
    let shoots = || config.combat.attacks().iter().any(|attack| attack.kind != AttackType::Melee);
    if config.combat.friendly_fire {
        let is_foe = |id| sight.would_hunt(id, &config.senses, actors);
        return shoots() && shooter.is_blocked(from, to, crowd, actors.member_lists(), is_foe);
    }
    let squad = board.standing(body.id).squad;
    squad.is_some()
        && shoots()
        && shooter.is_blocked(from, to, crowd, &[], |id| board.standing(id).squad != squad)
}
