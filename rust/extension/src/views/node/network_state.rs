//! What the authority sends to the other peers, and what they keep of it.

use super::speedometer::Speedometer;
use crate::convert::is_place;
use glam::Vec3;
use godot::prelude::*;
use std::collections::VecDeque;

/// Events are sent as counts, so that a report stands alone and a late joiner replays none.
#[derive(Clone)]
pub(super) struct Report {
    pub state: StringName,
    pub reason: GString,
    pub target: GString,
    pub counts: Counts,
    /// Health, maximum health, and the damage of the last hit.
    pub amounts: Vector3,
    /// The start and the direction of the last shot.
    pub shot: [Vector3; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub swings: u32,
    pub hits_landed: u32,
    pub hits_taken: u32,
    pub shots: u32,
    pub last_attack: u8,
    pub is_swinging: bool,
}

impl Counts {
    fn pack(self) -> PackedInt32Array {
        let Self { swings, hits_landed, hits_taken, shots, last_attack, is_swinging } = self;
        let counts = [swings, hits_landed, hits_taken, shots, last_attack.into(), is_swinging.into()];
        counts.map(u32::cast_signed).into()
    }

    fn unpack(array: PackedInt32Array) -> Option<Self> {
        let counts = <[i32; 6]>::try_from(array.as_slice()).ok()?.map(i32::cast_unsigned);
        let [swings, hits_landed, hits_taken, shots, last_attack, is_swinging] = counts;
        let (last_attack, is_swinging) = (last_attack as u8, is_swinging != 0);
        Some(Self { swings, hits_landed, hits_taken, shots, last_attack, is_swinging })
    }
}

impl Report {
    pub fn pack(&self) -> VarArray {
        let (counts, [from, direction]) = (self.counts.pack(), self.shot);
        varray![&self.state, &self.reason, &self.target, &counts, self.amounts, from, direction]
    }

    pub fn unpack(array: &VarArray) -> Option<Self> {
        let vector = |index| array.get(index)?.try_to().ok().filter(|vector: &Vector3| vector.is_finite());
        let report = Self {
            state: array.get(0)?.try_to().ok()?,
            reason: array.get(1)?.try_to().ok()?,
            target: array.get(2)?.try_to().ok()?,
            counts: Counts::unpack(array.get(3)?.try_to().ok()?)?,
            amounts: vector(4)?,
            shot: [vector(5)?, vector(6)?],
        };
        (report.amounts.y > 0.0 && is_place(report.shot[0])).then_some(report)
    }
}

#[derive(Default)]
pub(super) struct Mirror {
    pub shots: u32,
    pub last_shot: [Vec3; 2],
    pub queued: VecDeque<Report>,
    pub shown: Option<Report>,
    pub speedometer: Speedometer,
}

impl Mirror {
    pub fn note_shot(&mut self, from: Vec3, direction: Vec3) {
        (self.shots, self.last_shot) = (self.shots.wrapping_add(1), [from, direction]);
    }
}
