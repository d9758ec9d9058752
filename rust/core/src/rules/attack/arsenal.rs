//! Which attacks are ready.

use super::geometry::AttackGeometry;
use crate::base::random::Random;
use crate::config::{Attack, Combat};
use serde::{Deserialize, Serialize};

/// The cooldown of one who has never attacked, in seconds.
const LONG_AGO: f32 = -1e9;

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Arsenal {
    /// Goes on below zero, where it tells how long the agent has been ready.
    pub cooldown: f32,
    /// Of each attack, as far as any has one.
    own_cooldowns: Vec<f32>,
    pub last_drawn: u8,
    /// From its magazine. A field that is added after this one must stop it being left out.
    #[serde(default, skip_serializing_if = "is_zero")]
    shots_fired: u16,
}

fn is_zero(count: &u16) -> bool {
    *count == 0
}

impl Default for Arsenal {
    fn default() -> Self {
        Self { cooldown: LONG_AGO, own_cooldowns: Vec::new(), last_drawn: 0, shots_fired: 0 }
    }
}

impl Arsenal {
    #[inline]
    pub fn cool(&mut self, delta: f32) {
        self.cooldown -= delta;
        self.own_cooldowns.iter_mut().for_each(|cooldown| *cooldown = (*cooldown - delta).max(0.0));
    }

    fn is_empty(&self, combat: &Combat) -> bool {
        self.shots_fired > 0 && u32::from(self.shots_fired) >= combat.magazine_size.min(u16::MAX.into())
    }

    /// The reload is the cooldown of the last shot.
    pub fn is_reloading(&self, combat: &Combat) -> bool {
        self.is_empty(combat) && self.cooldown > 0.0
    }

    pub fn is_ready(&self, index: usize) -> bool {
        self.own_cooldowns.get(index).is_none_or(|cooldown| *cooldown < 1e-3)
    }

    /// The attacks that it could choose now or, while all are cooling down, later.
    pub fn options<'a>(&'a self, combat: &'a Combat) -> impl Iterator<Item = &'a Attack> {
        let usable = combat.attacks().iter().enumerate().filter(|(_, attack)| attack.offence() > 0.0);
        let any_is_ready = usable.clone().any(|(index, _)| self.is_ready(index));
        usable.filter(move |(index, _)| !any_is_ready || self.is_ready(*index)).map(|(_, attack)| attack)
    }

    /// The least and the most range among its options.
    pub fn ranges(&self, combat: &Combat) -> Option<(f32, f32)> {
        Attack::span(self.options(combat))
    }

    #[inline]
    pub fn can_fight(&self, geometry: &AttackGeometry, share: f32, combat: &Combat) -> bool {
        self.options(combat).any(|attack| geometry.suits(attack, share))
    }

    /// Picks an attack by weight, and starts its cooldowns.
    pub fn draw(&mut self, geometry: &AttackGeometry, combat: &Combat, random: &mut Random) -> Option<u8> {
        let weight = |(index, attack): (usize, &Attack)| {
            attack.offence() * f32::from(self.is_ready(index) && geometry.suits(attack, 1.0))
        };
        let index = random.weighted(combat.attacks().iter().enumerate().map(weight))?;
        self.start(index, combat);
        Some(index as u8)
    }

    /// Starts the cooldowns of an attack.
    pub fn start(&mut self, index: usize, combat: &Combat) {
        let attack = &combat.attacks()[index];
        (self.cooldown, self.last_drawn) = (combat.cooldown, index as u8);
        self.shots_fired = if self.is_empty(combat) { 0 } else { self.shots_fired };
        self.shots_fired += u16::from(combat.magazine_size > 0 && attack.is_gunshot());
        if self.is_empty(combat) {
            self.cooldown = self.cooldown.max(attack.windup + combat.reload_time);
        }
        let own = attack.cooldown;
        if own > 0.0 {
            self.own_cooldowns.resize(self.own_cooldowns.len().max(index + 1), 0.0);
            self.own_cooldowns[index] = own;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::agent::AgentId;
    use crate::brain::Event;
    use crate::config::Attack;
    use crate::testing::*;
    use glam::Vec3;

    fn drawn(world: &TestWorld, fighter: AgentId) -> Vec<u8> {
        let index = |(_, event): (f32, &Event)| {
            if let Event::AttackStarted(_, index) = event { Some(*index) } else { None }
        };
        world.events_of(fighter).filter_map(index).collect()
    }

    #[test]
    fn attacks_are_drawn_by_weight() {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), sentry());
        config.combat.cooldown = 0.35;
        config.combat.listed = [3.0, 1.0, 0.0].map(|weight| Attack { weight, ..Attack::default() }).to_vec();
        world.add_player(point(0.0, -1.5));
        let fighter = world.add_agent(Vec3::ZERO, config);
        world.run(70.0);
        let drawn = drawn(&world, fighter);
        assert_within(
            drawn.iter().filter(|index| **index == 0).count() as f32 / drawn.len() as f32,
            0.67..=0.83,
        );
        assert!(!drawn.contains(&2));
    }

    #[test]
    fn it_closes_in_while_its_throw_cools_down() {
        let (mut world, mut config) = (TestWorld::new(60.0, &[]), sentry());
        config.combat.listed = vec![Attack::default(), Attack { cooldown: 8.0, ..bow(4.0, 12.0) }];
        let (player, fighter) = (world.add_player(point(0.0, -9.0)), world.add_agent(Vec3::ZERO, config));
        world.run(7.0);
        assert_eq!(drawn(&world, fighter), [1, 0, 0, 0, 0, 0]);
        world.run(3.0);
        world.move_player(player, point(0.0, -16.0));
        world.run(1.1);
        assert_eq!(drawn(&world, fighter).last(), Some(&1));
    }
}
