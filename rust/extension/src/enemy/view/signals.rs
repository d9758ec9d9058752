//! The signals of `EnemyFSM` and `FleeBrain`, as values. The classes turn them into their own.

use crate::space::Spatial;
use enemy_ai_core::config::{Role, StateId};
use glam::Vec3;

use godot::prelude::*;

#[derive(Clone)]
pub enum BrainSignal {
    StateChanged(StateId, StateId),
    /// By id, since the first node's handler may free the link before the second is told.
    LinkReached(Option<InstanceId>, Vec3, Vec3),
    Stuck,
    Died,
    TargetAcquired(Spatial),
    TargetLost,
    AttackStarted(Spatial),
    AttackFinished,
    Arrived,
    AttackHit(Option<Spatial>, f64),
    ShotFired(Vec3, Vec3),
    NoiseHeard(Vec3, Option<Spatial>),
    OrderFinished(bool),
    Callout(&'static str),
    PhaseChanged(i64),
    CorpseFound(Option<InstanceId>),
    Stomped(Option<InstanceId>),
    Cornered,
}

impl BrainSignal {
    /// With the role of the only node that has it, if the other does not.
    pub fn name(&self) -> (&'static str, Option<Role>) {
        let hunter = Some(Role::Hunter);
        match self {
            Self::StateChanged(..) => ("state_changed", None),
            Self::LinkReached(..) => ("link_reached", None),
            Self::Stuck => ("stuck", None),
            Self::Died => ("died", None),
            Self::TargetAcquired(_) => ("target_acquired", hunter),
            Self::TargetLost => ("target_lost", hunter),
            Self::AttackStarted(_) => ("attack_started", hunter),
            Self::Arrived => ("arrived", hunter),
            Self::AttackFinished => ("attack_finished", hunter),
            Self::AttackHit(..) => ("attack_hit", hunter),
            Self::ShotFired(..) => ("shot_fired", hunter),
            Self::NoiseHeard(..) => ("noise_heard", hunter),
            Self::OrderFinished(_) => ("order_finished", hunter),
            Self::Callout(_) => ("callout", hunter),
            Self::PhaseChanged(_) => ("phase_changed", hunter),
            Self::CorpseFound(_) => ("corpse_found", hunter),
            Self::Stomped(_) => ("stomped", hunter),
            Self::Cornered => ("cornered", Some(Role::Prey)),
        }
    }
}
