//! What the other peers see of a spawner, beside its enemies: its markers, and how far it has got.

use super::telegraphs::Telegraph;
use enemy_ai_core::spawn::Phase;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The bits of a marker's position.
pub(super) type Place = [u32; 3];

/// What its getters answer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Progress {
    pub is_running: bool,
    pub alive: u32,
    pub wave: u32,
    pub upcoming: u64,
    pub pressure: f32,
    pub phase: Phase,
}

#[derive(Default)]
pub(super) struct Mirror {
    pub progress: Option<Progress>,
    pub markers: BTreeMap<Place, Telegraph>,
}
