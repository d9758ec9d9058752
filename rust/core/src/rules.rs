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
    pub hunt: Hunt,
    pub combat: Combat,
    pub nerve: Nerve,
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
    Search,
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
    pub detection_time: f32,
    /// How long full suspicion takes to drain.
    pub suspicion_drain_time: f32,
    pub hearing_range: f32,
    /// The share of its reach that a sound keeps behind a wall.
    pub hearing_through_walls: f32,
    /// The pool of its own side.
    pub faction: Option<PoolId>,
    pub threat_half_life: f32,
    /// An attacker needs this many times the target's threat to replace it.
    pub threat_switch_ratio: f32,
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
pub struct Hunt {
    pub after_losing: AfterLosing,
    /// It walks over to look once its suspicion passes this; 1 never does.
    pub investigate_at_suspicion: f32,
    pub search_time: f32,
    pub search_radius: f32,
    pub alert_range: f32,
    /// 0 is no leash.
    pub leash_distance: f32,
    pub heals_on_return: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttackType {
    Melee,
    Instant,
    Projectile,
}

#[derive(Clone, Debug)]
pub struct Attack {
    pub kind: AttackType,
    pub min_range: f32,
    pub range: f32,
    pub damage: f32,
    /// Before this attack may be chosen again.
    pub cooldown: f32,
    pub weight: f32,
    pub windup: f32,
    /// The wind-up lasts until the host calls for the hit.
    pub timed_by_animation: bool,
    /// How long the blow lasts after the wind-up.
    pub active_time: f32,
    pub knockback: f32,
    pub projectile_speed: f32,
    /// The whole cone, in degrees.
    pub spread: f32,
    /// From 0 to 1: how much of the target's movement is allowed for.
    pub lead: f32,
}

impl Attack {
    /// The least and the most. A reversed pair is swapped.
    #[inline]
    pub fn ranges(&self) -> (f32, f32) {
        (self.min_range.min(self.range), self.min_range.max(self.range))
    }
}

impl Default for Attack {
    fn default() -> Self {
        Self {
            kind: AttackType::Melee,
            min_range: 0.0,
            range: 2.0,
            damage: 10.0,
            cooldown: 0.0,
            weight: 1.0,
            windup: 0.3,
            timed_by_animation: false,
            active_time: 0.2,
            knockback: 0.0,
            projectile_speed: 20.0,
            spread: 0.0,
            lead: 1.0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Combat {
    pub basic: Attack,
    /// If there are any, they replace the basic attack.
    pub listed: Vec<Attack>,
    /// From the start of any attack to the start of the next.
    pub cooldown: f32,
    pub starts_on_cooldown: bool,
    pub makes_hitbox: bool,
    /// 0 is no limit.
    pub max_attackers: u32,
    /// How far beyond its reach a fighter waits for its turn.
    pub waiting_gap: f32,
    /// 0 stays wherever it can attack from.
    pub preferred_distance: f32,
    pub friendly_fire: bool,
}

impl Combat {
    #[inline]
    pub fn attacks(&self) -> &[Attack] {
        if self.listed.is_empty() { std::slice::from_ref(&self.basic) } else { &self.listed }
    }

    /// The list may have been edited since `index` was chosen.
    pub fn attack(&self, index: u8) -> &Attack {
        self.attacks().get(usize::from(index)).unwrap_or(&self.basic)
    }

    #[inline]
    pub fn longest_range(&self) -> f32 {
        self.attacks().iter().fold(0.0, |longest, attack| attack.ranges().1.max(longest))
    }

    pub fn melee_range(&self) -> f32 {
        let blows = self.attacks().iter().filter(|attack| attack.kind == AttackType::Melee);
        blows.fold(0.0, |longest, attack| attack.ranges().1.max(longest))
    }
}

/// How it takes a beating.
#[derive(Clone, Debug)]
pub struct Nerve {
    /// The damage of one hit that staggers it; 0 is never.
    pub stagger_threshold: f32,
    pub stagger_time: f32,
    /// After a stagger, damage causes no other for this long.
    pub stagger_cooldown: f32,
    /// How far a staggering hit pushes it.
    pub stagger_distance: f32,
    pub knockback_scale: f32,
    /// A share of full health.
    pub flee_below_health: f32,
    pub fights_when_cornered: bool,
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
                detection_time: 0.0,
                suspicion_drain_time: 4.0,
                hearing_range: 20.0,
                hearing_through_walls: 0.5,
                faction: None,
                threat_half_life: 5.0,
                threat_switch_ratio: 1.2,
                chases_on_sight: true,
                retaliates: true,
                pools: vec![(PoolId::PLAYERS, 0)],
            },
            hunt: Hunt {
                after_losing: AfterLosing::Idle,
                investigate_at_suspicion: 1.0,
                search_time: 8.0,
                search_radius: 8.0,
                alert_range: 0.0,
                leash_distance: 0.0,
                heals_on_return: false,
            },
            combat: Combat {
                basic: Attack::default(),
                listed: Vec::new(),
                cooldown: 1.0,
                starts_on_cooldown: false,
                makes_hitbox: false,
                max_attackers: 0,
                waiting_gap: 1.5,
                preferred_distance: 0.0,
                friendly_fire: false,
            },
            nerve: Nerve {
                stagger_threshold: 0.0,
                stagger_time: 0.5,
                stagger_cooldown: 1.0,
                stagger_distance: 0.0,
                knockback_scale: 1.0,
                flee_below_health: 0.0,
                fights_when_cornered: true,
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
