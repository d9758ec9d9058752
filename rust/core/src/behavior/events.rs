//! What a brain tells its host.

use super::transitions::StateId;
use crate::ids::ActorId;
use glam::Vec3;
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    StateChanged {
        from: StateId,
        to: StateId,
        reason: Cow<'static, str>,
    },
    /// A change that waits for `Brain::approve`, since the host asked to be consulted.
    Proposed {
        from: StateId,
        to: StateId,
        reason: &'static str,
    },
    TargetAcquired(ActorId),
    TargetLost,
    /// Where, and who made it.
    Heard(Vec3, Option<ActorId>),
    /// The target, and the attack's place in the config.
    AttackStarted(ActorId, u8),
    /// A melee attack hit by range. With a hitbox, the host finds the hits itself.
    Struck(ActorId, u8),
    /// The host should shoot now.
    Fired(ActorId, u8),
    /// An attack gave up waiting for its animation to call for the hit.
    MissedCue,
    /// Whether it succeeded.
    OrderFinished(bool),
    /// Where its feet take off, and where they should land.
    ReachedLink(Vec3, Vec3),
    Stuck,
    Cornered,
    /// It is home from the end of its leash, and its health should be restored.
    Recovered,
    Died,
    /// The corpse has had its time, and the body should go.
    Removed,
}
