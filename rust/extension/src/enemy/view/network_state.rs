//! What the authority sends to the other peers, and what they keep of it.

use super::speedometer::Speedometer;
use crate::support::convert::is_in_bounds;
use enemy_ai_core::base::net::{MotionReceiver, MotionSender};
use enemy_ai_core::brain::{Callout, ClipCue, SentTelegraph};
use enemy_ai_core::config::{Effect, Variant};
use enemy_ai_core::rules::attack::Aim;
use enemy_ai_core::rules::effects::Status;
use glam::Vec3;

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// Events are sent as counts, so that a report stands alone and a late joiner replays none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub state: String,
    pub reason: String,
    pub target: String,
    pub counts: Counts,
    /// Health, maximum health, and the damage of the last hit.
    pub amounts: Vec3,
    /// The last few of its last attack.
    pub volleys: Vec<Aim>,
    pub telegraph: Option<SentTelegraph>,
    pub status: Option<SentStatus>,
    /// While it has no target: its suspicion in steps of [`SUSPICION_STEPS`], and of whom.
    pub suspicion: Option<(u8, String)>,
    /// That of a spot or a step, and their count.
    pub clip: Option<(ClipCue, u8)>,
    /// The last few.
    pub notices: Vec<Notice>,
    /// The authority has no such enemy. That is never sent with a report.
    #[serde(skip)]
    pub is_gone: bool,
}

/// Something rare that the other peers send a signal for.
#[derive(Clone, Serialize, Deserialize)]
pub enum Notice {
    /// The name of the state, and that of the signal.
    Signal(String, String),
    /// With its name.
    Corpse(String),
    /// With the name of the stomper.
    Stomp(String),
}

/// A status without its timers, which would make a new report in every tick.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SentStatus {
    variant: Option<Arc<Variant>>,
    /// Each with its stacks.
    effects: Vec<(Arc<Effect>, u16)>,
}

impl SentStatus {
    pub fn of(status: &Status) -> Self {
        let effects = status.effects().iter().map(|it| (it.effect.clone(), it.stacks as u16)).collect();
        Self { variant: status.variant.clone(), effects }
    }

    pub fn to_status(&self) -> Status {
        let mut status = Status::default();
        status.variant.clone_from(&self.variant);
        self.effects
            .iter()
            .for_each(|(effect, stacks)| (0..*stacks).for_each(|_| _ = status.apply(effect, None)));
        Some(status).filter(Status::is_sound).unwrap_or_default()
    }
}

/// So many shots of a burst may come between two reports.
const MOST_VOLLEYS: usize = 6;
const MOST_NOTICES: usize = 4;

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
    pub notices: u8,
}

impl Report {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let report: Self = postcard::from_bytes(bytes).ok()?;
        let lines = report.volleys.iter().flat_map(|aim| [aim.from, aim.direction]);
        let has_sound_shot =
            lines.chain(report.telegraph.iter().flat_map(|it| it.zone.points())).all(is_in_bounds);
        let has_sound_clip = report.clip.and_then(|it| it.0.duration).is_none_or(f32::is_finite);
        (has_sound_clip && report.amounts.is_finite() && report.amounts.y > 0.0 && has_sound_shot)
            .then_some(report)
    }
}

#[derive(Default)]
pub struct Mirror {
    pub shots: u32,
    pub volleys: Vec<Aim>,
    /// Their count, and the last few.
    pub notices: (u8, Vec<Notice>),
    pub queued: VecDeque<Report>,
    pub shown: Option<Report>,
    pub speedometer: Speedometer,
    /// One of the two, for those whose `network_motion` is replicated.
    pub sender: Option<Box<MotionSender>>,
    pub receiver: Option<Box<MotionReceiver>>,
}

impl Mirror {
    pub fn note(&mut self, notice: Notice) {
        let (count, last) = &mut self.notices;
        last.drain(..(last.len() + 1).saturating_sub(MOST_NOTICES));
        last.push(notice);
        *count = count.wrapping_add(1);
    }

    pub fn note_volley(&mut self, aim: Aim) {
        let kept = if aim.shots.first == 0 { 0 } else { MOST_VOLLEYS - 1 };
        self.volleys.drain(..self.volleys.len().saturating_sub(kept));
        self.volleys.push(aim);
        self.shots = self.shots.wrapping_add(1);
    }
}
