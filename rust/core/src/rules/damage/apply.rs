//! The one way in which damage lowers health, for a player, a node and a member of a horde.

use super::health::Health;
use crate::base::ids::ActorId;
use glam::Vec3;

/// Whom a hit is from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attacker {
    pub id: ActorId,
    /// Where it stands. A shot can outlive its shooter.
    pub at: Option<Vec3>,
}

/// Whatever holds a health, while one hit lands on it.
pub trait Victim {
    /// `None` while nothing can hurt it.
    fn health(&self) -> Option<Health>;

    /// The share of the damage that gets past its dodge or its block.
    fn defend(&mut self) -> f32;

    /// What damage of this type is multiplied by.
    fn resistance(&self) -> f32;

    /// The damage after a game's own armour.
    fn modify(&mut self, amount: f64) -> f64 {
        amount
    }

    /// Keeps its new health, and reacts.
    fn suffer(&mut self, health: Health, amount: f64);
}

/// False if it dodged or blocked all of it, or cannot be hurt.
pub fn apply_damage(victim: &mut impl Victim, amount: f64) -> bool {
    fn living(victim: &impl Victim) -> Option<Health> {
        victim.health().filter(|health| !health.is_dead())
    }
    let share = if living(victim).is_some() { victim.defend() } else { 0.0 };
    if share == 0.0 {
        return false;
    }
    let amount = victim.modify(amount * f64::from(share * victim.resistance()));
    // A game's armour is a script, which may have killed it or made it invulnerable.
    living(victim).map(|health| victim.suffer(health.changed_by(-amount as f32), amount)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Dummy {
        health: Health,
        share: f32,
        armour: f64,
    }

    impl Victim for Dummy {
        fn health(&self) -> Option<Health> {
            Some(self.health)
        }

        fn defend(&mut self) -> f32 {
            self.share
        }

        fn resistance(&self) -> f32 {
            0.5
        }

        fn modify(&mut self, amount: f64) -> f64 {
            amount - self.armour
        }

        fn suffer(&mut self, health: Health, _: f64) {
            self.health = health;
        }
    }

    #[test]
    fn a_block_and_a_resistance_come_before_armour_and_a_dodge_or_death_ends_the_hit() {
        for (health, share, lands, left) in
            [(100.0, 0.5, true, 85.0), (100.0, 0.0, false, 100.0), (0.0, 1.0, false, 0.0)]
        {
            let mut dummy = Dummy { health: Health::full(100.0).with_current(health), share, armour: 5.0 };
            assert_eq!((apply_damage(&mut dummy, 80.0), dummy.health.current()), (lands, left));
        }
    }
}
