//! What comes out of a horde's tick, and what its enemies ask for on the way.

use super::enemy::EnemyId;
use crate::combat::{Hit, Projectile};
use crate::ids::ActorId;
use crate::nav::obstacles::ObstacleId;
use glam::Vec3;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum HordeEvent {
    Died(EnemyId, Vec3),
    /// If the victim is in a horde, or is an agent that the simulation controls, it has taken the damage.
    Hit(EnemyId, Hit),
    /// The host launches it, unless it is instant: then a hit follows, if it met anyone. With the place of the attack in the config.
    Fired(EnemyId, Projectile, u8),
    /// Its tick panicked. The horde stands still, and all else goes on.
    Failed,
    DoorRequested(ObstacleId),
    /// As [`crate::sim::SimEvent::MetSolid`].
    MetSolid([Vec3; 2]),
}

/// Something that only one thread can do.
#[derive(Clone, Copy)]
pub(super) enum Request {
    /// Whether it sees this actor.
    Look(ActorId),
    /// Whether it hears a noise from there.
    Listen(Vec3),
    Path,
    Fly,
    /// A turn to attack in this way.
    Turn(u8),
    Strike(ActorId, u8),
    CallForHelp,
    Door,
    SurveyLink,
    Remove,
}
