//! What comes out of a tick.

use crate::agent::{AgentId, TickState};
use crate::base::ids::ActorId;
use crate::world::spots::SpotId;

use crate::rules::attack::Impact;
use crate::rules::damage::Hit;

use crate::locomotion::Step;
use crate::world::nav::obstacles::ObstacleId;

use glam::Vec3;

slotmap::new_key_type! {
    pub struct ProjectileId;
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SimEvent {
    /// One of the hits of a projectile's blast, before that one's end. The host lands it.
    BlastHit(ProjectileId, Hit),
    /// With where it ended. The host lands its hit.
    ProjectileEnded(ProjectileId, Vec3, Impact),
    /// It is waiting at this shut door, in every tick until the host opens that.
    DoorRequested(AgentId, ObstacleId),
    /// A ray between these points meets something solid that stands on its navmesh. The host should make that
    /// an obstacle.
    MetSolid(AgentId, [Vec3; 2]),
    /// Someone has got on a spot, or off it.
    SpotEntered(SpotId, ActorId),
    SpotLeft(SpotId, ActorId),
    /// Someone has used a portable spot to the end. The host takes that away, and moves it with them.
    SpotTaken(SpotId, ActorId),
    /// Its tick panicked. It stands still until it is restarted, and the others go on.
    Failed(AgentId),
}

/// What a host needs to show an agent after a tick, apart from the agent so that reading it is cheap.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Outcome {
    pub agent: AgentId,
    /// False if it is paused, or has failed.
    pub has_run: bool,
    /// Its brain has events, its hitbox should be live, or the host carries out its state.
    pub needs_host: bool,
    /// If it is dead: from 0 to 1 while the corpse sinks or fades.
    pub corpse_removal: Option<f32>,
    pub(super) needs_resolving: bool,
    pub(super) may_telegraph: bool,
    pub(super) tick: TickState,
}

impl Outcome {
    pub(super) fn new(agent: AgentId) -> Self {
        Self {
            agent,
            has_run: false,
            needs_host: false,
            corpse_removal: None,
            needs_resolving: false,
            may_telegraph: false,
            tick: TickState::START,
        }
    }

    /// `None` if it did not run, or if another peer moves it.
    #[inline]
    pub fn step(&self) -> Option<&Step> {
        self.tick.step.as_ref()
    }
}
