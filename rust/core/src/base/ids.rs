//! How the host and the core name things to each other.

/// Anyone who can be a target, agents included. The host chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct ActorId(pub u64);

impl ActorId {
    /// Someone who was there once, and has no name any more.
    pub const STRANGER: Self = Self(u32::MAX as u64);
}

/// A set of actors that agents look among, such as a group or a physics layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetGroupId(pub u32);

impl TargetGroupId {
    pub const PLAYERS: Self = Self(0);
}

/// Agents who share what they know. The host chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SquadId(pub u64);

/// It is never used for another member of the same horde. The first is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct EnemyId(pub u32);

/// The host chooses the numbers, below 2 to the power of 31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HordeId(pub u32);

const HORDE_BIT: u64 = 1 << 63;

impl HordeId {
    /// How others know one of its members. The host's own actors must leave the top bit clear.
    pub fn actor(self, enemy: EnemyId) -> ActorId {
        ActorId(HORDE_BIT | u64::from(self.0) << 32 | u64::from(enemy.0))
    }

    #[inline]
    pub fn of(actor: ActorId) -> Option<(Self, EnemyId)> {
        (actor.0 & HORDE_BIT != 0)
            .then_some((Self(((actor.0 ^ HORDE_BIT) >> 32) as u32), EnemyId(actor.0 as u32)))
    }
}
