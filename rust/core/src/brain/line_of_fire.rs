//! Whether a shot would pass, or burst, too near to an ally.

use super::context::TickContext;
use crate::base::ids::ActorId;
use crate::base::math::flat;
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

/// For a shot at these feet, which may stray and so burst beside them.
#[cold]
pub(crate) fn rocket_endangers_ally(
    feet: Vec3,
    target: &TargetMemory,
    sight: &Sight,
    leader: Option<ActorId>,
    context: &TickContext,
) -> bool {
    let distance = feet.distance(context.body.feet());
    let rockets = context.config.combat.attacks().iter().filter(|attack| attack.is_rocket());
    let reach = rockets.map(|rocket| rocket.blast_radius + distance * rocket.spread.to_radians() * 0.5);
    reach.reduce(f32::max).is_some_and(|reach| {
        is_ally_within((feet, reach + context.body.shape.radius), target, sight, leader, context)
    })
}

/// The attacker itself does not count.
pub(crate) fn is_ally_within(
    (feet, radius): (Vec3, f32),
    target: &TargetMemory,
    sight: &Sight,
    leader: Option<ActorId>,
    context: &TickContext,
) -> bool {
    let TickContext { body, config, actors, crowd, .. } = *context;
    let is_other = |id| id != body.id && id != target.id;
    let is_ally = |id| is_other(id) && !sight.would_hunt(id, &config.senses, actors);
    let mut is_agent_there = false;
    crowd.for_each_near(flat(feet), radius, |other, _| {
        is_agent_there |= (other.feet_height - feet.y).abs() < radius && is_ally(other.id);
    });
    let reach = radius + body.shape.radius;
    // Players are not in the crowd.
    is_agent_there
        || actors
            .member_lists()
            .iter()
            .any(|list| !list.is_known() || list.nearest(feet, reach, |id, _, _| is_ally(id)).is_some())
        || leader.and_then(|id| actors.living(id)).is_some_and(|it| it.distance_to(feet) < reach)
        || config
            .senses
            .faction
            .is_some_and(|side| actors.nearest(side, feet, reach, |id, _, _| is_other(id)).is_some())
}
