//! What a brain tells its host.

use crate::animation::ClipRole;
use crate::base::ids::ActorId;
use crate::config::StateId;
use crate::rules::attack::Shots;
use glam::Vec3;
use std::borrow::Cow;

/// Something that it has done or noticed, for the game to voice.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Callout {
    Spotted,
    TakingCover,
    Flanked,
    Flanking,
    Suppressing,
    Reloading,
    Grenade,
    Dodge,
    Block,
}

impl Callout {
    pub const ALL: [(Self, &str); 9] = [
        (Self::Spotted, "spotted"),
        (Self::TakingCover, "taking_cover"),
        (Self::Flanked, "flanked"),
        (Self::Flanking, "flanking"),
        (Self::Suppressing, "suppressing"),
        (Self::Reloading, "reloading"),
        (Self::Grenade, "grenade"),
        (Self::Dodge, "dodge"),
        (Self::Block, "block"),
    ];

    /// The clip that shows it.
    pub fn gesture(self) -> Option<ClipRole> {
        match self {
            Self::Reloading => Some(ClipRole::Reload),
            Self::Dodge => Some(ClipRole::Dodge),
            Self::Block => Some(ClipRole::Block),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// Why it would change its state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    BuiltIn(&'static str),
    /// The number of a row of its config.
    Row(u8),
}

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
        cause: Cause,
    },
    /// The current state begins again.
    Restarted,
    /// The first of these rows of its config keeps being taken, just after the second. They may be the same.
    Looped(u8, u8),
    /// With its feet.
    CorpseFound(ActorId, Vec3),
    TargetAcquired(ActorId),
    TargetLost,
    /// Where, and who made it.
    Heard(Vec3, Option<ActorId>),
    /// The target, and the attack's place in the config.
    AttackStarted(ActorId, u8),
    /// A melee attack hit by range. With a hitbox, the host finds the hits itself.
    Struck(ActorId, u8),
    /// This foe has landed on it. The host should hurt it, and bounce the foe.
    Stomped(ActorId),
    /// The host should shoot now.
    Fired(ActorId, u8, Shots),
    /// An attack that has started is over, or has been broken off.
    AttackFinished,
    /// It has a telegraph to show.
    Telegraphed,
    /// An attack gave up waiting for its animation to call for the hit.
    MissedCue,
    /// Whether it succeeded.
    OrderFinished(bool),
    /// Where its feet take off, and where they should land.
    ReachedLink(Vec3, Vec3),
    Callout(Callout),
    /// It has been left behind, and the host should put its feet here.
    CaughtUp(Vec3),
    /// The host should heal this friend, or summon helpers, by the attack at this place in the config.
    Supported(ActorId, u8),
    /// With the seconds until it lands.
    Jumped(f32),
    Stuck,
    /// It is at its goal, or at the end of its lane.
    Arrived,
    /// It is as near to those as it can get.
    CutOff,
    Cornered,
    /// It is home from the end of its leash, and its health should be restored.
    Recovered,
    Died,
    /// The corpse has had its time, and the body should go.
    Removed,
}
