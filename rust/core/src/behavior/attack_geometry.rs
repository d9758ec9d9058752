//! Which attacks would reach the target, where it stands.

use super::context::TickContext;
use crate::combat::Shooter;
use crate::config::{Attack, AttackType};
use crate::perception::{Actor, Sight, TargetMemory};
use glam::Vec3;

/// How far a melee attack reaches above the head and below the feet, in metres.
const VERTICAL_REACH: f32 = 0.3;

/// How the target is placed, in one tick.
pub(crate) struct AttackGeometry {
    pub distance: f32,
    melee_distance: f32,
    least_reach: f32,
    allows_melee: bool,
    pub allows_shot: bool,
    allows_throw: bool,
}

/// The ways in which it may attack a target that it does not see.
#[derive(Clone, Copy, Default)]
pub(crate) struct BlindFire {
    pub is_suppressing: bool,
    pub has_clear_arc: bool,
}

impl AttackGeometry {
    #[inline]
    pub fn of(
        focus: &TargetMemory,
        actor: &Actor,
        sight: &Sight,
        blind: BlindFire,
        context: &TickContext,
    ) -> Self {
        let body = context.body;
        let blind_aim = blind.is_suppressing.then(|| focus.memory.last_seen - actor.feet());
        let rise = actor.feet().y - body.feet().y;
        let heights = -actor.shape.height - VERTICAL_REACH..=body.shape.height + VERTICAL_REACH;
        let is_safe = |part| !endangers_ally(body.eyes(), actor.chest() + part, focus, sight, context);
        Self {
            distance: actor.origin.distance(body.origin),
            melee_distance: actor.melee_distance(body),
            least_reach: actor.least_reach(body),
            allows_melee: focus.chest_is_clear() && heights.contains(&rise),
            allows_shot: focus.visible_part.or(blind_aim).is_some_and(is_safe),
            allows_throw: blind.has_clear_arc,
        }
    }

    /// `share` is how much of the attack's range counts.
    #[inline]
    pub fn suits(&self, attack: &Attack, share: f32) -> bool {
        let (least, most) = attack.ranges();
        let most = least + (most - least) * share;
        if attack.kind == AttackType::Melee {
            self.allows_melee && (least..=most.max(self.least_reach)).contains(&self.melee_distance)
        } else {
            (if attack.arcs() { self.allows_throw } else { self.allows_shot })
                && (least..=most).contains(&self.distance)
        }
    }

    /// How much further off the target could be, and still be hit by this melee attack.
    pub fn reach_to_spare(&self, attack: &Attack) -> f32 {
        attack.ranges().1.max(self.least_reach) - self.melee_distance
    }
}

#[inline]
pub(crate) fn endangers_ally(
    from: Vec3,
    to: Vec3,
    focus: &TargetMemory,
    sight: &Sight,
    context: &TickContext,
) -> bool {
    let shooter = Shooter { id: context.body.id, target: focus.id, hunts_pools: true };
    let combat = &context.config.combat;
    let squad = context.board.standing(context.body.id).squad;
    (combat.friendly_fire || squad.is_some())
        && combat.attacks().iter().any(|attack| attack.kind != AttackType::Melee)
        && shooter.is_blocked(from, to, context.crowd, |id| {
            if combat.friendly_fire {
                sight.would_hunt(id, &context.config.senses, context.actors)
            } else {
                context.board.standing(id).squad != squad
            }
        })
}
