//! What comes out of a horde's tick, and what its members ask for on the way.

use crate::base::ids::{ActorId, EnemyId};
use crate::brain::SentTelegraph;
use crate::rules::attack::{Shots, Volley};
use crate::rules::damage::Hit;
use crate::world::nav::obstacles::ObstacleId;
use glam::Vec3;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum HordeEvent {
    Died(EnemyId, Vec3),
    /// With the damage, and its feet. It comes before the death that it causes.
    Damaged(EnemyId, f32, Vec3),
    Arrived(EnemyId),
    /// With the feet of the corpse.
    CorpseFound(EnemyId, Vec3),
    /// As [`crate::brain::Event::Looped`].
    Looped(u8, u8),
    /// On its way to its goal. If it is cut off, there is no way at all.
    Stuck {
        id: EnemyId,
        is_cut_off: bool,
    },
    /// The host lands it.
    Hit(EnemyId, Hit),
    /// The host shoots or launches its shots.
    Fired(EnemyId, Volley),
    /// For the other peers.
    Telegraphed(EnemyId, SentTelegraph),
    /// As [`crate::brain::Event::Supported`].
    Supported(EnemyId, ActorId, u8),
    /// As [`crate::brain::Event::Stomped`].
    Stomped(EnemyId, ActorId),
    /// Its tick panicked. The horde stands still, and all else goes on.
    Failed,
    DoorRequested(ObstacleId),
    /// A ray between these points meets something solid on the navmesh. The host should make that an obstacle.
    MetSolid([Vec3; 2]),
}

/// Something that only one thread can do.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Path,
    /// That of a flier or a platformer takes the map.
    Stride,
    SurveyLink,
    /// There is no navmesh, so rays have to keep its stride on the ground.
    KeepOffLedges,
    /// It closes in on its target, and would like to look ahead for solids.
    Feel,
    OpenDoor,
    /// With the target, and the place of the attack in the config.
    Strike(ActorId, u8),
    Fire(ActorId, u8, Shots),
    Support(ActorId, u8),
    Stomp(ActorId),
    /// Its brain has something for the others, after thinking for so many seconds.
    Report(f32),
    Telegraph,
    Arrive,
    Complain {
        is_cut_off: bool,
    },
    ReportDamage(f32),
    ReportCorpse(Vec3),
    ReportLoop(u8, u8),
    /// It has died by itself or by an effect, or an effect has ended.
    Review,
    /// It is healed, and rid of its effects.
    Recover,
    Remove,
}
