//! The few settings that take a node, and that a member of a horde therefore lacks.

use super::agent::Config;

/// One such setting.
pub struct NodeOnly {
    /// As a profile or an attack shows it.
    pub name: &'static str,
    /// Why a member lacks it.
    pub reason: &'static str,
    /// Gives the first config the value of the second. Returns whether they differed.
    reset: fn(&mut Config, &Config) -> bool,
}

fn reset<T: PartialEq + Copy>(value: &mut T, default: T) -> bool {
    std::mem::replace(value, default) != default
}

macro_rules! row {
    ($name:literal, $($field:ident).+, $reason:expr) => {
        NodeOnly { name: $name, reason: $reason, reset: |own, plain| reset(&mut own.$($field).+, plain.$($field).+) }
    };
}

const NO_FLEE_BRAIN: &str = "it has no FleeBrain";
const NO_LEADER: &str = "it has no leader";
const NO_TRACKS: &str = "its clips call no methods";
const ALL: [NodeOnly; 10] = [
    row!("use_cover", tactics.uses_cover, "it cannot crouch"),
    row!("flee_below_health", reaction.flee_below_health, NO_FLEE_BRAIN),
    row!("fight_when_cornered", reaction.fights_when_cornered, NO_FLEE_BRAIN),
    row!("stance", tactics.stance, NO_LEADER),
    row!("follow_distance", tactics.follow_distance, NO_LEADER),
    row!("catch_up_distance", tactics.catch_up_distance, NO_LEADER),
    NodeOnly {
        name: "fatal_fall_height",
        reason: "it never falls",
        reset: |own, plain| {
            !own.motion.is_on_ledges() && reset(&mut own.life.fatal_fall_height, plain.life.fatal_fall_height)
        },
    },
    row!("attack_makes_hitbox", combat.makes_hitbox, "it has no colliders"),
    row!("attack_timed_by_animation", combat.basic.timed_by_animation, NO_TRACKS),
    NodeOnly {
        name: "timed_by_animation",
        reason: NO_TRACKS,
        reset: |own, _| {
            own.combat.listed.iter_mut().fold(false, |any, it| reset(&mut it.timed_by_animation, false) | any)
        },
    },
];

impl Config {
    /// As a member of a horde has it, with the settings that this takes away.
    pub fn for_members(&self) -> (Self, Vec<&'static NodeOnly>) {
        let (mut own, plain) = (self.clone(), Self::hunter());
        let lacked = ALL.iter().filter(|setting| (setting.reset)(&mut own, &plain)).collect();
        (own, lacked)
    }
}
