//! What is sent.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

pub(super) const STEPS_A_METRE: f32 = 32.0;
pub(super) const TINT_STEPS: f32 = 64.0;
pub(super) const JUMPING: u8 = 250;

/// Who lives has to arrive, and in order. Where they are may be lost, since each such packet stands alone.
#[derive(Serialize, Deserialize)]
pub struct Packet(pub(super) Content);

#[derive(Serialize, Deserialize)]
pub(super) enum Content {
    Moves(Vec<Entry>),
    /// Those whom the peer does not know as they are, with their looks.
    Arrivals(Vec<(Entry, Looks)>),
    /// As [`steps`] gives them.
    Deaths(Vec<u32>),
    Removals(Vec<u32>),
    /// Of those who died before they had arrived, with their places.
    EarlyDeaths(Vec<(u32, [i32; 3])>),
}

/// What an enemy is like, but for its place.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Status {
    /// The state, and in the top bits a count of its attacks.
    pub state: u8,
    /// Its last attack, the clip of its spot while it wanders or, from [`JUMPING`] up, the time of the jump that it is making.
    pub attack: u8,
    pub health: u8,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Looks {
    pub tint: [u8; 3],
    /// The scales of its variant's size and health.
    pub scales: Option<[f32; 2]>,
}

/// An id, a place, a yaw and a status. The place is the step from the entry before it, which a variable-length
/// integer makes small.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry(pub u32, pub [i32; 3], pub u8, pub Status);

impl Packet {
    pub fn may_be_lost(&self) -> bool {
        matches!(self.0, Content::Moves(_))
    }
}

pub(super) fn to_steps(feet: Vec3) -> IVec3 {
    (feet * STEPS_A_METRE).round().as_ivec3()
}

/// Rising ids, each as the step from the one before.
pub(super) fn steps(ids: &[u32]) -> Vec<u32> {
    ids.iter().scan(0, |last, id| Some(id - std::mem::replace(last, *id))).collect()
}

pub(super) fn ids(steps: &[u32]) -> impl Iterator<Item = u32> {
    steps.iter().scan(0_u32, |last, step| {
        *last = last.wrapping_add(*step);
        Some(*last)
    })
}
