//! The settings of an agent. Scenes omit default values, so these defaults are a file format.

mod fighting;
mod hunting;
mod moving;
mod surviving;

pub use fighting::{Attack, AttackType, Combat};
pub use hunting::{AfterLosing, Hunt, Senses};
pub use moving::{Motion, MovementMode, PatrolMode, Roam, WanderAnchor};
pub use surviving::{CorpseRemoval, Flee, Life, Nerve, Strategy};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Hunter,
    Prey,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub role: Role,
    pub motion: Motion,
    pub roam: Roam,
    pub senses: Senses,
    pub hunt: Hunt,
    pub combat: Combat,
    pub nerve: Nerve,
    pub flee: Flee,
    pub life: Life,
}

impl Rules {
    pub fn hunter() -> Self {
        Self {
            role: Role::Hunter,
            motion: Motion::default(),
            roam: Roam::default(),
            senses: Senses::default(),
            hunt: Hunt::default(),
            combat: Combat::default(),
            nerve: Nerve::default(),
            flee: Flee::default(),
            life: Life::default(),
        }
    }

    pub fn prey() -> Self {
        let mut rules = Self::hunter();
        rules.role = Role::Prey;
        (rules.motion.walk_speed, rules.motion.run_speed) = (1.5, 5.0);
        (rules.senses.sight_range, rules.senses.lose_range) = (8.0, 12.0);
        (rules.life.max_health, rules.life.corpse_time) = (10.0, 30.0);
        rules
    }
}
