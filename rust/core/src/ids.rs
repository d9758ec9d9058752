//! How the host and the core name things to each other.

/// Anyone who can be a target, agents included. The host chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActorId(pub u64);

/// A set of actors that agents look among, such as a group or a physics layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetGroupId(pub u32);

impl TargetGroupId {
    pub const PLAYERS: Self = Self(0);
}

/// Agents who share what they know. The host chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SquadId(pub u64);
