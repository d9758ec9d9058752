//! Taking hits, fleeing and dying.

use super::effects::Resistances;

/// How it takes a beating.
#[derive(Clone, Debug)]
pub struct HitReaction {
    /// The damage of one hit that staggers it; 0 is never.
    pub stagger_threshold: f32,
    /// The damage of several hits that does; 0 is never. It is whole again this long after the last.
    pub poise: f32,
    pub poise_recovery_time: f32,
    pub stagger_time: f32,
    /// After a stagger, damage causes no other for this long.
    pub stagger_cooldown: f32,
    /// How far a staggering hit pushes it.
    pub stagger_distance: f32,
    pub knockback_scale: f32,
    /// A share of full health.
    pub flee_below_health: f32,
    pub fights_when_cornered: bool,
    pub resistances: Resistances,
}

impl Default for HitReaction {
    fn default() -> Self {
        Self {
            stagger_threshold: 0.0,
            poise: 0.0,
            poise_recovery_time: 3.0,
            stagger_time: 0.5,
            stagger_cooldown: 1.0,
            stagger_distance: 0.0,
            knockback_scale: 1.0,
            flee_below_health: 0.0,
            fights_when_cornered: true,
            resistances: Resistances::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Away,
    Random,
    Guarded,
    Planned,
}

#[derive(Clone, Debug)]
pub struct Flee {
    pub strategy: Strategy,
    pub dies_on_touch: bool,
    /// From 0 to 1.
    pub unpredictability: f32,
    pub hides: bool,
    pub scatters: bool,
}

impl Default for Flee {
    fn default() -> Self {
        Self {
            strategy: Strategy::Planned,
            dies_on_touch: false,
            unpredictability: 0.2,
            hides: false,
            scatters: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CorpseRemoval {
    Sink,
    Fade,
    Vanish,
    Keep,
}

#[derive(Clone, Debug)]
pub struct Life {
    pub max_health: f32,
    /// 0 is no limit.
    pub fatal_fall_height: f32,
    pub corpse_time: f32,
    pub corpse_removal: CorpseRemoval,
}

impl Default for Life {
    fn default() -> Self {
        Self {
            max_health: 100.0,
            fatal_fall_height: 100.0,
            corpse_time: 3.0,
            corpse_removal: CorpseRemoval::Sink,
        }
    }
}
