//! Which attacks are ready, and which of them would reach.

use super::{Facts, Mind};
use crate::World;
use crate::combat::Shooter;
use crate::random::Random;
use crate::rules::{Attack, AttackType, Combat};
use crate::senses::{Actor, Focus};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How far a blow reaches above the head and below the feet.
const VERTICAL_REACH: f32 = 0.3;
const LONG_AGO: f32 = -1e9;

/// How the target is placed, in one tick.
pub(super) struct Opening {
    pub distance: f32,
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
            allows_blow: focus.chest_is_clear() && heights.contains(&rise),
            allows_shot: focus.visible_part.is_some_and(is_safe),
        }
    }

    /// `share` is how much of the attack's range counts.
    #[inline]
    pub fn suits(&self, attack: &Attack, share: f32) -> bool {
        let (least, most) = attack.ranges();
        (least..=least + (most - least) * share).contains(&self.distance)
            && if attack.kind == AttackType::Melee { self.allows_blow } else { self.allows_shot }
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

/// The names of these fields are part of the saved format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Arsenal {
    /// Goes on below zero, where it tells how long the agent has been ready.
    pub cooldown: f32,
    /// Of each attack, as far as any has one.
    own_cooldowns: Vec<f32>,
    pub last_drawn: u8,
}

impl Default for Arsenal {
    fn default() -> Self {
        Self { cooldown: LONG_AGO, own_cooldowns: Vec::new(), last_drawn: 0 }
    }
}

impl Arsenal {
    #[inline]
    pub fn cool(&mut self, delta: f32) {
        self.cooldown -= delta;
        self.own_cooldowns.iter_mut().for_each(|cooldown| *cooldown = (*cooldown - delta).max(0.0));
    }

    pub fn is_ready(&self, index: usize) -> bool {
        self.own_cooldowns.get(index).is_none_or(|cooldown| *cooldown < 1e-3)
    }

    /// The attacks that it could choose now or, while all are cooling down, later.
    fn options<'a>(&'a self, combat: &'a Combat) -> impl Iterator<Item = &'a Attack> {
        let usable = combat.attacks().iter().enumerate().filter(|(_, attack)| attack.weight > 0.0);
        let any_is_ready = usable.clone().any(|(index, _)| self.is_ready(index));
        usable.filter(move |(index, _)| !any_is_ready || self.is_ready(*index)).map(|(_, attack)| attack)
    }

    /// The least and the most range among its options.
    pub fn ranges(&self, combat: &Combat) -> Option<(f32, f32)> {
        self.options(combat).map(Attack::ranges).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    #[inline]
    pub fn can_fight(&self, opening: &Opening, share: f32, combat: &Combat) -> bool {
        self.options(combat).any(|attack| opening.suits(attack, share))
    }

    /// Picks an attack by weight, and starts its cooldowns.
    pub fn draw(&mut self, opening: &Opening, combat: &Combat, random: &mut Random) -> Option<u8> {
        let weight = |(index, attack): (usize, &Attack)| {
            attack.weight * f32::from(self.is_ready(index) && opening.suits(attack, 1.0))
        };
        let index = random.weighted(combat.attacks().iter().enumerate().map(weight))?;
        (self.cooldown, self.last_drawn) = (combat.cooldown, index as u8);
        let own = combat.attacks()[index].cooldown;
        if own > 0.0 {
            self.own_cooldowns.resize(self.own_cooldowns.len().max(index + 1), 0.0);
            self.own_cooldowns[index] = own;
        }
        Some(index as u8)
    }
}
