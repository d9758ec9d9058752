//! What goes into a tick, and what comes out.

use super::agent::AgentId;
use super::controller::TickState;
use crate::behavior::Event;
use crate::combat::{Hit, Impact};
use crate::ids::ActorId;
use crate::locomotion::Step;
use crate::nav::obstacles::ObstacleId;
use crate::perception::Sound;
use glam::Vec3;

slotmap::new_key_type! {
    pub struct ProjectileId;
}

/// What has happened outside the simulation since the last tick.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Snapshot<'a> {
    pub delta: f32,
    /// Where the actors that the host moves are now.
    pub positions: &'a [(ActorId, Vec3)],
    pub noises: &'a [Sound],
}

impl<'a> Snapshot<'a> {
    pub fn new(delta: f32) -> Self {
        Self { delta, positions: &[], noises: &[] }
    }

    pub fn with_positions(self, positions: &'a [(ActorId, Vec3)]) -> Self {
        Self { positions, ..self }
    }

    pub fn with_noises(self, noises: &'a [Sound]) -> Self {
        Self { noises, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SimEvent {
    /// From an agent that the simulation controls. Others keep their events in their brains.
    Agent(AgentId, Event),
    /// If the victim is an agent that the simulation controls, it has taken the damage.
    Hit(Hit),
    Launched(ProjectileId),
    /// One of the hits of a projectile's blast, before that one's end. It is also reported by itself.
    BlastHit(ProjectileId, Hit),
    /// With where it ended. A hit is also reported by itself.
    ProjectileEnded(ProjectileId, Vec3, Impact),
    /// It is waiting at this shut door, in every tick until the host opens that.
    DoorRequested(AgentId, ObstacleId),
    /// A ray between these points meets something solid that stands on its navmesh. The host should make that
    /// an obstacle.
    MetSolid(AgentId, [Vec3; 2]),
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
            tick: TickState::START,
        }
    }

    /// `None` if it did not run, or if another peer moves it.
    #[inline]
    pub fn step(&self) -> Option<&Step> {
        self.tick.step.as_ref()
    }
}
