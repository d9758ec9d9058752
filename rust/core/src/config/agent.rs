//! All the settings of one kind of agent.

use super::behaviour::Behaviour;
use super::fighting::Combat;
use super::hunting::{Hunt, Senses};
use super::moving::{Motion, MovementMode, Roam};
use super::surviving::{Flee, HitReaction, Life};
use super::tactics::{Stance, Tactics};
use super::view::View;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Hunter,
    Prey,
}

#[derive(Clone, Debug)]
pub struct Config {
    pub role: Role,
    pub motion: Motion,
    pub roam: Roam,
    pub senses: Senses,
    pub hunt: Hunt,
    pub combat: Combat,
    pub reaction: HitReaction,
    pub flee: Flee,
    pub life: Life,
    pub tactics: Tactics,
    pub behaviour: Behaviour,
}

impl Config {
    pub fn hunter() -> Self {
        Self {
            role: Role::Hunter,
            motion: Motion::default(),
            roam: Roam::default(),
            senses: Senses::default(),
            hunt: Hunt::default(),
            combat: Combat::default(),
            reaction: HitReaction::default(),
            flee: Flee::default(),
            life: Life::default(),
            tactics: Tactics::default(),
            behaviour: Behaviour::default(),
        }
    }

    /// Whether it has any setting that a plain fighter lacks.
    #[inline]
    pub(crate) fn needs_tactics(&self) -> bool {
        self.tactics.uses_cover
            || self.tactics.attacks_while_moving
            || self.tactics.stance == Stance::Defensive
            || self.combat.magazine_size > 0
            || self.combat.attacks().iter().any(|attack| attack.arcs() || attack.is_support())
    }

    /// Whether who has dealt a hit can make a difference to its damage.
    pub fn may_avoid_hits(&self) -> bool {
        self.tactics.dodge_chance + self.tactics.block_chance > 0.0 || self.hunt.heals_on_return
    }

    /// The same enemy in a game that has this view.
    pub fn in_view(mut self, view: View) -> Self {
        let motion = &mut self.motion;
        if view != View::Spatial && motion.flies() {
            (motion.mode, motion.crosses_pits) = (MovementMode::Navmesh, true);
        }
        if view == View::Side {
            (motion.mode, motion.is_in_side_view) = (MovementMode::Navmesh, true);
        }
        if view == View::TopDown || motion.crosses_pits {
            (motion.jump_height, motion.drop_height, motion.jump_distance) = (0.0, 0.0, 0.0);
        }
        let Combat { basic, listed, on_death, .. } = &mut self.combat;
        listed.iter_mut().chain([basic]).chain(on_death).for_each(|attack| attack.view = view);
        self
    }

    #[inline]
    pub fn view(&self) -> View {
        self.combat.basic.view
    }

    pub fn prey() -> Self {
        let mut config = Self::hunter();
        (config.role, config.motion.opens_doors) = (Role::Prey, false);
        (config.motion.walk_speed, config.motion.run_speed) = (1.5, 5.0);
        (config.senses.sight_range, config.senses.lose_range) = (8.0, 12.0);
        (config.life.max_health, config.life.corpse_time) = (10.0, 30.0);
        config
    }
}
