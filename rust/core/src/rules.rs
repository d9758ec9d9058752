//! The settings of an agent. Scenes omit default values, so these defaults are a file format.

use crate::box_tree::Bounds;
use crate::senses::PoolId;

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
    pub attack: Attack,
    pub flee: Flee,
    pub life: Life,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MovementMode {
    Physics,
    Navmesh,
}

#[derive(Clone, Debug)]
pub struct Motion {
    pub walk_speed: f32,
    pub run_speed: f32,
    /// Degrees a second; 0 turns at once.
    pub turn_speed: f32,
    pub mode: MovementMode,
    /// A pursuer walks until its target is this near; 0 always runs.
    pub run_distance: f32,
    pub keeps_spacing: bool,
    /// The gap left between two bodies.
    pub spacing: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WanderAnchor {
    Here,
    Home,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PatrolMode {
    Loop,
    BackAndForth,
    Random,
}

#[derive(Clone, Debug)]
pub struct Roam {
    pub idle_time_min: f32,
    pub idle_time_max: f32,
    pub wander_radius_min: f32,
    pub wander_radius: f32,
    pub wander_timeout: f32,
    pub wander_anchor: WanderAnchor,
    /// Measured from home. An axis without extent is unlimited.
    pub wander_box: Bounds,
    pub patrol_mode: PatrolMode,
    pub patrol_wait_time: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AfterLosing {
    Idle,
    Wander,
}

/// For prey, the two ranges are where fleeing starts and where it stops.
#[derive(Clone, Debug)]
pub struct Senses {
    pub sight_range: f32,
    pub lose_range: f32,
    /// The whole cone, in degrees.
    pub field_of_view: f32,
    pub requires_line_of_sight: bool,
    pub sight_mask: u32,
    pub memory_time: f32,
    pub after_losing: AfterLosing,
    pub chases_on_sight: bool,
    pub retaliates: bool,
    /// Where to look for targets, each with its rank, the best (lowest) rank first.
    pub pools: Vec<(PoolId, u16)>,
}

impl Senses {
    /// What is noticed cannot be out of range already, whichever range is set larger.
    pub fn keep_range(&self) -> f32 {
        self.lose_range.max(self.sight_range)
    }
}

#[derive(Clone, Debug)]
pub struct Attack {
    pub range: f32,
    pub damage: f32,
    pub cooldown: f32,
    pub windup: f32,
    /// How long the blow lasts after the wind-up.
    pub active_time: f32,
    pub starts_on_cooldown: bool,
    pub makes_hitbox: bool,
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
    pub corpse_time: f32,
    pub corpse_removal: CorpseRemoval,
}

impl Rules {
    pub fn hunter() -> Self {
        Self {
            role: Role::Hunter,
            motion: Motion {
                walk_speed: 2.0,
                run_speed: 4.0,
                turn_speed: 540.0,
                mode: MovementMode::Physics,
                run_distance: 0.0,
                keeps_spacing: true,
                spacing: 0.2,
            },
            roam: Roam {
                idle_time_min: 1.0,
                idle_time_max: 4.0,
                wander_radius_min: 0.0,
                wander_radius: 10.0,
                wander_timeout: 10.0,
                wander_anchor: WanderAnchor::Here,
                wander_box: Bounds { min: glam::Vec3::ZERO, max: glam::Vec3::ZERO },
                patrol_mode: PatrolMode::Loop,
                patrol_wait_time: 1.0,
            },
            senses: Senses {
                sight_range: 10.0,
                lose_range: 12.0,
                field_of_view: 120.0,
                requires_line_of_sight: true,
                sight_mask: 1,
                memory_time: 3.0,
                after_losing: AfterLosing::Idle,
                chases_on_sight: true,
                retaliates: true,
                pools: vec![(PoolId::PLAYERS, 0)],
            },
            attack: Attack {
                range: 2.0,
                damage: 10.0,
                cooldown: 1.0,
                windup: 0.3,
                active_time: 0.2,
                starts_on_cooldown: false,
                makes_hitbox: false,
            },
            flee: Flee {
                strategy: Strategy::Planned,
                dies_on_touch: false,
                unpredictability: 0.2,
                hides: false,
                scatters: false,
            },
            life: Life { max_health: 100.0, corpse_time: 3.0, corpse_removal: CorpseRemoval::Sink },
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
