//! Which attacks would reach the target, where it stands.

use super::{Facts, Mind};
use crate::World;
use crate::combat::Shooter;
use crate::rules::{Attack, AttackType};
use crate::senses::{Actor, Focus};
use glam::Vec3;

/// How far a blow reaches above the head and below the feet.
const VERTICAL_REACH: f32 = 0.3;

/// How the target is placed, in one tick.
pub(super) struct Opening {
    pub distance: f32,
    blow_distance: f32,
    least_reach: f32,
    allows_blow: bool,
    pub allows_shot: bool,
}

impl Opening {
    #[inline]
    pub fn of(focus: &Focus, actor: &Actor, mind: &Mind, facts: &Facts, world: &World) -> Self {
        let body = facts.body;
        let rise = actor.feet().y - body.feet().y;
        let heights = -actor.shape.height - VERTICAL_REACH..=body.shape.height + VERTICAL_REACH;
        let is_safe = |part| !endangers_ally(body.eyes(), actor.chest() + part, focus, mind, facts, world);
        Self {
            distance: actor.origin.distance(body.origin),
            blow_distance: actor.blow_distance(body),
            least_reach: actor.least_reach(body),
            allows_blow: focus.chest_is_clear() && heights.contains(&rise),
            allows_shot: focus.visible_part.is_some_and(is_safe),
        }
    }

    /// `share` is how much of the attack's range counts.
    #[inline]
    pub fn suits(&self, attack: &Attack, share: f32) -> bool {
        let (least, most) = attack.ranges();
        let most = least + (most - least) * share;
        if attack.kind == AttackType::Melee {
            self.allows_blow && (least..=most.max(self.least_reach)).contains(&self.blow_distance)
        } else {
            self.allows_shot && (least..=most).contains(&self.distance)
        }
    }

    /// How much further off the target could be, and still be hit by this blow.
    pub fn reach_to_spare(&self, attack: &Attack) -> f32 {
        attack.ranges().1.max(self.least_reach) - self.blow_distance
    }
}

#[inline]
pub(super) fn endangers_ally(
    from: Vec3,
    to: Vec3,
    focus: &Focus,
    mind: &Mind,
    facts: &Facts,
    world: &World,
) -> bool {
    let shooter = Shooter { id: facts.body.id, target: focus.id, hunts_pools: true };
    let combat = &facts.rules.combat;
    combat.friendly_fire
        && combat.attacks().iter().any(|attack| attack.kind != AttackType::Melee)
        && shooter.is_blocked(from, to, world.crowd, |id| {
            mind.sight.would_hunt(id, &facts.rules.senses, world.cast)
        })
}
