//! What the authority sends to the other peers, and what they keep of it.

use super::speedometer::Speedometer;
use crate::support::convert::is_in_bounds;
use enemy_ai_core::base::net::{MotionReceiver, MotionSender};
use enemy_ai_core::brain::Callout;
use glam::Vec3;

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Events are sent as counts, so that a report stands alone and a late joiner replays none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub state: String,
    pub reason: String,
    pub target: String,
    pub counts: Counts,
    /// Health, maximum health, and the damage of the last hit.
    pub amounts: Vec3,
    /// The start and the direction of the last shot.
    pub shot: Option<[Vec3; 2]>,
    /// While it has no target: its suspicion in steps of [`SUSPICION_STEPS`], and of whom.
    pub suspicion: Option<(u8, String)>,
    /// The authority has no such enemy. That is never sent with a report.
    #[serde(skip)]
    pub is_gone: bool,
}

/// Each step is a report, so there are few.
pub const SUSPICION_STEPS: f32 = 20.0;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Counts {
    pub swings: u32,
    pub hits_landed: u32,
    pub hits_taken: u32,
    pub shots: u32,
    pub last_attack: u8,
    pub is_swinging: bool,
    pub is_in_cover: bool,
    pub is_crouching: bool,
    pub phase: Option<u8>,
    /// The last one, and their count.
    pub callout: Option<(Callout, u8)>,
    /// Their count, and the hundredths of a second that the last takes.
    pub jumps: (u8, u16),
}

impl Report {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let report: Self = postcard::from_bytes(bytes).ok()?;
        let has_sound_shot = report.shot.is_none_or(|shot| shot.iter().all(|vector| is_in_bounds(*vector)));
        (report.amounts.is_finite() && report.amounts.y > 0.0 && has_sound_shot).then_some(report)
    }
}

#[derive(Default)]
pub struct Mirror {
    pub shots: u32,
    pub last_shot: Option<[Vec3; 2]>,
    pub queued: VecDeque<Report>,
    pub shown: Option<Report>,
    pub speedometer: Speedometer,
    /// One of the two, for those whose `network_motion` is replicated.
    pub sender: Option<Box<MotionSender>>,
    pub receiver: Option<Box<MotionReceiver>>,
}

impl Mirror {
    pub fn note_shot(&mut self, from: Vec3, direction: Vec3) {
        (self.shots, self.last_shot) = (self.shots.wrapping_add(1), Some([from, direction]));
    }
}
