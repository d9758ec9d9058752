//! Which attacks are ready.

use super::geometry::AttackGeometry;
use super::verdict::{Verdict, Verdicts};
use crate::base::random::Random;
use crate::config::{Attack, Combat};
use serde::{Deserialize, Serialize};

/// The cooldown of one who has never attacked, in seconds.
const LONG_AGO: f32 = -1e9;
/// It has this many seconds to get its target within range of the next attack of a combo.
pub(crate) const COMBO_WINDOW: f32 = 1.5;

/// The names of these fields are part of the saved format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Combo {
    /// The only attack that it may make next, and for how long.
    next: Option<u8>,
    window: f32,
    /// The attacks that are still to come. It is 0 while `next` is one that has been ordered.
    links_left: u8,
}

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Arsenal {
    /// Goes on below zero, where it tells how long the agent has been ready.
    pub cooldown: f32,
    /// Of each attack, as far as any has one.
    own_cooldowns: Vec<f32>,
    pub last_drawn: u8,
    /// From its magazine.
    #[serde(default)]
    shots_fired: u16,
    /// A field that is added after this one must stop it being left out.
    #[serde(default, skip_serializing_if = "is_over")]
    combo: Combo,
}

fn is_over(combo: &Combo) -> bool {
    combo.next.is_none() && combo.links_left == 0
}

impl Default for Arsenal {
    fn default() -> Self {
        Self {
            cooldown: LONG_AGO,
            own_cooldowns: Vec::new(),
            last_drawn: 0,
            shots_fired: 0,
            combo: Combo::default(),
        }
    }
}

impl Arsenal {
    #[inline]
    pub fn cool(&mut self, delta: f32) {
        self.cooldown -= delta;
        self.own_cooldowns.iter_mut().for_each(|cooldown| *cooldown = (*cooldown - delta).max(0.0));
        if self.combo.next.is_some() {
            self.combo.window -= delta;
            (self.combo.window < 0.0).then(|| self.end_combo());
        }
    }

    /// Whether it is between two attacks of a combo.
    #[inline]
    pub fn is_in_combo(&self) -> bool {
        self.combo.next.is_some() && self.combo.links_left > 0
    }

    /// Whether it has started a combo that has attacks to come.
    pub fn is_in_chain(&self) -> bool {
        self.combo.links_left > 0
    }

    pub fn end_combo(&mut self) {
        self.combo = Combo::default();
    }

    /// Whether another attack follows the one under way.
    pub fn has_link_left(&self, combat: &Combat) -> bool {
        self.combo.links_left > 0 && combat.attack(self.last_drawn).next.is_some()
    }

    /// For an attack that has ended. Returns whether another follows.
    pub fn follow_up(&mut self, combat: &Combat) -> bool {
        self.combo.next = combat.attack(self.last_drawn).next.filter(|_| self.combo.links_left > 0);
        self.combo.window = COMBO_WINDOW;
        if self.combo.next.is_some() && !self.is_empty(combat) {
            self.cooldown = self.cooldown.min(0.0);
        }
        self.combo.next.is_some()
    }

    /// Makes this its next attack, whatever its weight and its own cooldown.
    pub fn insist_on(&mut self, index: u8) {
        self.combo = Combo { next: Some(index), window: COMBO_WINDOW, links_left: 0 };
    }

    /// The weight with which an attack may come next, cooldowns aside.
    #[inline]
    fn weight(&self, index: usize, attack: &Attack) -> f32 {
        self.combo.next.map_or(attack.offence(), |next| f32::from(usize::from(next) == index))
    }

    /// The seconds until any attack is off its own cooldown.
    pub fn first_ready_in(&self, combat: &Combat) -> f32 {
        let usable = combat.attacks().iter().enumerate().filter(|(index, it)| self.weight(*index, it) > 0.0);
        let wait = |index| if self.is_ready(index) { 0.0 } else { self.own_cooldowns[index] };
        usable.map(|(index, _)| wait(index)).fold(f32::MAX, f32::min)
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
            || self.combo.next.is_some_and(|next| usize::from(next) == index)
    }

    /// The attacks that it could choose now or, while all are cooling down, later.
    pub fn options<'a>(&'a self, combat: &'a Combat) -> impl Iterator<Item = &'a Attack> {
        let usable = combat.attacks().iter().enumerate().filter(|(index, it)| self.weight(*index, it) > 0.0);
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

    /// How each attack stands, before a draw.
    pub fn judge(&self, geometry: &AttackGeometry, combat: &Combat) -> Verdicts {
        let judge = |(index, attack): (usize, &Attack)| match self.weight(index, attack) > 0.0 {
            false if self.combo.next.is_some() => Verdict::NotNext,
            false => Verdict::NoWeight,
            true if !self.is_ready(index) => Verdict::CoolingDown,
            true => geometry.judge(attack),
        };
        combat.attacks().iter().enumerate().map(judge).collect()
    }

    /// Picks an attack by weight, and starts its cooldowns.
    pub fn draw(&mut self, geometry: &AttackGeometry, combat: &Combat, random: &mut Random) -> Option<u8> {
        let weight = |(index, attack): (usize, &Attack)| {
            self.weight(index, attack) * f32::from(self.is_ready(index) && geometry.suits(attack, 1.0))
        };
        let index = random.weighted(combat.attacks().iter().enumerate().map(weight))?;
        let links_left = match combat.attacks()[index].next {
            None => 0,
            _ if self.is_in_combo() => self.combo.links_left - 1,
            _ => combat.links_after(index as u8),
        };
        self.start(index, combat);
        self.combo.links_left = links_left;
        Some(index as u8)
    }

    /// Starts the cooldowns of an attack.
    pub fn start(&mut self, index: usize, combat: &Combat) {
        let attack = &combat.attacks()[index];
        (self.cooldown, self.last_drawn, self.combo) = (combat.cooldown, index as u8, Combo::default());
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
