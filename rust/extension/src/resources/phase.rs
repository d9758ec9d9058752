use super::enemy_profile::EnemyProfile;
use super::values::{Edited, Kind, Plain, Share};
use godot::prelude::*;

type Profile = Option<Gd<EnemyProfile>>;

pub struct PhaseSettings {
    pub below_health: f32,
    pub profile: Profile,
}

impl Edited for PhaseSettings {}

declare_resource! {
    /// One stage of a boss fight: the profile that an `EnemyFSM` changes to as its health falls.
    ///
    /// ```gdscript
    /// func enrage_at_half(brain: EnemyFSM, angry: EnemyProfile) -> void:
    ///     var phase := AIPhase.new()
    ///     phase.below_health = 0.5
    ///     phase.profile = angry
    ///     brain.phases.append(phase)
    /// ```
    AIPhase holds PhaseSettings = PhaseSettings { below_health: 0.5, profile: None }; {
        /// From 0 to 1: it begins when health falls below this share of the maximum.
        #[export(range = (0.0, 1.0, 0.01))]
        below_health: f64 as Share => below_health;
        /// Its `max_health` is ignored. Without a profile, the last one stays, and only `phase_changed` is sent.
        #[export]
        profile: Profile as Plain => profile;
    }
    constants {}
}
