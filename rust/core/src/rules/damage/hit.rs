//! What an attack does to whom it reaches.

use crate::base::ids::ActorId;
use crate::base::math::{at_height, flat};
use crate::config::{Attack, Payload};
use crate::world::actors::Actor;
use crate::world::rays::Rays;
use glam::Vec3;
use std::sync::Arc;

/// It holds no reference to the attacker, since a projectile can outlive that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    pub attacker: ActorId,
    pub victim: ActorId,
    pub damage: f32,
    /// How far it pushes the victim along the ground, and which way.
    pub push: Vec3,
    /// The way that the attack travels, as a unit vector or zero.
    pub direction: Vec3,
    /// Where a shot met the victim. A melee attack has no such point.
    pub point: Option<Vec3>,
    pub payload: Option<Arc<Payload>>,
}

impl Hit {
    /// `direction` is that of a shot, or from the attacker to the victim. Its length does not matter.
    pub fn new(attacker: ActorId, victim: ActorId, attack: &Attack, direction: Vec3) -> Self {
        let push = at_height(flat(direction).normalize_or_zero() * attack.knockback, 0.0);
        Self {
            attacker,
            victim,
            damage: attack.damage,
            push,
            direction: direction.normalize_or_zero(),
            point: None,
            payload: attack.payload.clone(),
        }
    }

    pub(crate) fn scaled(self, factor: f32) -> Self {
        Self { damage: self.damage * factor, ..self }
    }
}

/// Whether a blast reaches this body, or a wall shelters it.
pub(crate) fn is_exposed(actor: &Actor, centre: Vec3, mask: u32, rays: &mut dyn Rays) -> bool {
    let knees = actor.chest().with_y(actor.feet().y + actor.shape.height * 0.25);
    [actor.chest(), actor.eyes(), knees].into_iter().any(|part| rays.is_clear(centre, part, mask))
}

/// Those whom one swing of a hitbox has hit, so that it hits each once.
#[derive(Default)]
pub struct SwingVictims(Vec<ActorId>);

impl SwingVictims {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Picks one that has not been hit yet. Physics lists them in an order that differs from run to run.
    pub fn take_next(&mut self, touched: impl IntoIterator<Item = ActorId>) -> Option<ActorId> {
        let victim = touched.into_iter().filter(|id| !self.0.contains(id)).min()?;
        self.0.push(victim);
        Some(victim)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_hit_pushes_along_the_ground_by_its_knockback() {
        let attack = Attack { knockback: 2.0, ..Attack::default() };
        let push = |direction| Hit::new(ActorId(1), ActorId(2), &attack, direction).push;
        assert_eq!([Vec3::new(0.0, 5.0, -8.0), Vec3::Y].map(push), [Vec3::NEG_Z * 2.0, Vec3::ZERO]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded_cases())]

        #[test]
        fn a_swing_hits_each_once_in_the_order_of_their_ids(
            mut touched in prop::collection::vec((0..8_u64).prop_map(ActorId), 0..12),
        ) {
            let mut victims = SwingVictims::default();
            let hit: Vec<_> = (0..20).map_while(|_| victims.take_next(touched.clone())).collect();
            touched.sort();
            touched.dedup();
            prop_assert_eq!(hit, touched);
        }
    }
}
