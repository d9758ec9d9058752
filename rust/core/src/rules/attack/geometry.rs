//! Which attacks would reach the target, where it stands.

use crate::base::body::Body;
use crate::config::{Attack, AttackType};
use crate::rules::targeting::TargetMemory;
use crate::world::actors::Actor;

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

impl AttackGeometry {
    /// Whether a shot or a throw would be clear takes more than the two bodies to tell.
    #[inline]
    pub fn of(
        target: &TargetMemory,
        actor: &Actor,
        body: &Body,
        allows_shot: bool,
        allows_throw: bool,
    ) -> Self {
        let rise = actor.feet().y - body.feet().y;
        let heights = -actor.shape.height - VERTICAL_REACH..=body.shape.height + VERTICAL_REACH;
        Self {
            distance: actor.origin.distance(body.origin),
            melee_distance: actor.melee_distance(body),
            least_reach: actor.least_reach(body),
            allows_melee: target.chest_is_clear() && heights.contains(&rise),
            allows_shot,
            allows_throw,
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
