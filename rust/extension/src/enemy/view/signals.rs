//! The signals of `EnemyFSM` and `FleeBrain`, as values. The classes turn them into their own.

use enemy_ai_core::behavior::StateId;
use enemy_ai_core::config::Role;

use godot::prelude::*;

#[derive(Clone)]
pub enum BrainSignal {
    StateChanged(StateId, StateId),
    /// By id, since the first node's handler may free the link before the second is told.
    LinkReached(Option<InstanceId>, Vector3, Vector3),
    Stuck,
    Died,
    TargetAcquired(Gd<Node3D>),
    TargetLost,
    AttackStarted(Gd<Node3D>),
    AttackHit(Option<Gd<Node3D>>, f64),
    ShotFired(Vector3, Vector3),
    NoiseHeard(Vector3, Option<Gd<Node3D>>),
    OrderFinished(bool),
    Callout(&'static str),
    PhaseChanged(i64),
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
            Self::AttackHit(..) => ("attack_hit", hunter),
            Self::ShotFired(..) => ("shot_fired", hunter),
            Self::NoiseHeard(..) => ("noise_heard", hunter),
            Self::OrderFinished(_) => ("order_finished", hunter),
            Self::Callout(_) => ("callout", hunter),
            Self::PhaseChanged(_) => ("phase_changed", hunter),
            Self::Cornered => ("cornered", Some(Role::Prey)),
        }
    }
}
