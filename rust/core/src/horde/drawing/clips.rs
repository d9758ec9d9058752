//! The clips that a horde's model has been baked into.

use crate::animation::ClipRole;

/// A clip, as rows of poses. It has one row more than it has steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clip {
    pub first_row: u16,
    pub steps: u16,
    pub length: f32,
    /// A gait that stands in for the idle may be held still.
    pub is_held: bool,
    pub ground_speed: Option<f32>,
    /// `None` unless it is fitted to the wind-up.
    pub strike_time: Option<f32>,
}

/// The others are places in `all`, whose first is what it stands in.
#[derive(Clone, Debug)]
pub struct Clips {
    pub all: Vec<Clip>,
    /// In the order of [`ClipRole::ALL`].
    pub by_role: [Vec<u8>; ClipRole::ALL.len()],
    /// For each attack of the config.
    pub attacks: Vec<Vec<u8>>,
    /// For each of the horde's `spot_clips`, if the model has it.
    pub of_spots: Vec<Option<u8>>,
}

impl Clips {
    #[inline]
    pub(super) fn of(&self, role: ClipRole) -> &[u8] {
        &self.by_role[role as usize]
    }
}

/// One pose, for a model that has no clips.
impl Default for Clips {
    fn default() -> Self {
        Self {
            all: vec![Clip { length: 1.0, ..Clip::default() }],
            by_role: Default::default(),
            attacks: Vec::new(),
            of_spots: Vec::new(),
        }
    }
}
