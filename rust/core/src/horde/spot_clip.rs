//! The clip that a member plays on a spot, in one byte.

use crate::base::symbol::Symbol;
use crate::brain::ClipCue;

/// 0 for none, or else twice one more than its place in the horde's list, and 1 if it plays once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct SpotClip(pub u8);

impl SpotClip {
    /// A packet has no room for more.
    const MOST: usize = 120;

    #[inline]
    pub fn of(cue: Option<(ClipCue, u8)>, listed: &[Symbol]) -> Self {
        let Some((cue, _)) = cue else { return Self::default() };
        let place = listed.iter().take(Self::MOST).position(|name| *name == cue.name);
        Self(place.map_or(0, |place| (place as u8 + 1) * 2 + u8::from(cue.duration.is_some())))
    }

    /// With whether it plays once.
    #[inline]
    pub fn place(self) -> Option<(usize, bool)> {
        Some((usize::from(self.0 / 2).checked_sub(1)?, self.0 % 2 == 1))
    }
}
