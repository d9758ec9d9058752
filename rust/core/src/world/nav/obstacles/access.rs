//! Which ground an agent may use.

use std::ops::{BitAnd, BitOr};

const WALL: u8 = 1;
const DOOR_TO_OPEN: u8 = 2;
const DOOR_TO_BREAK: u8 = 4;
const DOOR_TO_OPEN_OR_BREAK: u8 = 8;
const DOORS: u8 = DOOR_TO_OPEN | DOOR_TO_BREAK | DOOR_TO_OPEN_OR_BREAK;

/// A set of things that can be in the way: those on a piece of ground, or those that stop an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Barriers {
    physics_layers: u32,
    avoidance_layers: u32,
    kinds: u8,
    /// A jump stops all but the kind of jumper that it was found for.
    jumps: u16,
}

impl Barriers {
    pub const NONE: Self = Self { physics_layers: 0, avoidance_layers: 0, kinds: 0, jumps: 0 };
    pub(crate) const WALL: Self = Self { kinds: WALL, ..Self::NONE };
    const ALL: Self =
        Self { physics_layers: u32::MAX, avoidance_layers: u32::MAX, kinds: WALL | DOORS, jumps: u16::MAX };

    pub(super) fn solid(physics_layers: u32) -> Self {
        Self { physics_layers, ..Self::NONE }
    }

    pub(super) fn avoided(avoidance_layers: u32) -> Self {
        Self { avoidance_layers, ..Self::NONE }
    }

    pub(super) fn door(opens: bool, breaks: bool) -> Self {
        let kinds = match (opens, breaks) {
            (true, true) => DOOR_TO_OPEN_OR_BREAK,
            (true, false) => DOOR_TO_OPEN,
            (false, true) => DOOR_TO_BREAK,
            (false, false) => WALL,
        };
        Self { kinds, ..Self::NONE }
    }

    #[inline]
    pub(crate) fn jump(jumper: u16) -> Self {
        Self { jumps: jumper, ..Self::NONE }
    }

    pub(crate) fn has_door(self) -> bool {
        self.kinds & DOORS != 0
    }
}

impl BitOr for Barriers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            physics_layers: self.physics_layers | other.physics_layers,
            avoidance_layers: self.avoidance_layers | other.avoidance_layers,
            kinds: self.kinds | other.kinds,
            jumps: self.jumps | other.jumps,
        }
    }
}

impl BitAnd for Barriers {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self {
            physics_layers: self.physics_layers & other.physics_layers,
            avoidance_layers: self.avoidance_layers & other.avoidance_layers,
            kinds: self.kinds & other.kinds,
            jumps: self.jumps & other.jumps,
        }
    }
}

/// Navigation layers alone convert into the access of someone whom every obstacle stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub layers: u32,
    stopped_by: Barriers,
}

impl From<u32> for Access {
    #[inline]
    fn from(layers: u32) -> Self {
        Self { layers, stopped_by: Barriers::ALL }
    }
}

impl Access {
    #[inline]
    pub fn with_masks(self, collision_mask: u32, avoidance_mask: u32) -> Self {
        let stopped_by =
            Barriers { physics_layers: collision_mask, avoidance_layers: avoidance_mask, ..self.stopped_by };
        Self { stopped_by, ..self }
    }

    /// Its paths may lead through the shut doors that it can deal with.
    #[inline]
    pub fn with_doors(mut self, opens: bool, breaks: bool) -> Self {
        let passed = if opens { DOOR_TO_OPEN | DOOR_TO_OPEN_OR_BREAK } else { 0 }
            | if breaks { DOOR_TO_BREAK | DOOR_TO_OPEN_OR_BREAK } else { 0 };
        self.stopped_by.kinds = (WALL | DOORS) & !passed;
        self
    }

    /// Where it can step now, as opposed to where it may plan to go.
    #[inline]
    pub fn with_doors_shut(self) -> Self {
        self.with_doors(false, false)
    }

    /// It takes the jumps of the kind of jumper with this bit, and no others.
    #[inline]
    pub(crate) fn with_jumps(mut self, jumper: u16) -> Self {
        self.stopped_by.jumps = !jumper;
        self
    }

    pub(crate) fn without_solids(mut self) -> Self {
        self.stopped_by.physics_layers = 0;
        self
    }

    pub fn without_obstacles(self) -> Self {
        Self { stopped_by: Barriers::jump(self.stopped_by.jumps), ..self }
    }

    /// Agents that differ only in masks that match nothing on the map can then share their searches.
    #[inline]
    pub(crate) fn among(self, present: Barriers) -> Self {
        Self { stopped_by: self.stopped_by & (present | Barriers::WALL), ..self }
    }

    #[inline]
    pub fn is_stopped_by(self, barriers: Barriers) -> bool {
        self.stopped_by & barriers != Barriers::NONE
    }
}
