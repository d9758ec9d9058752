//! Why an attack was chosen, or was not.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Chosen,
    /// It could have been chosen.
    Suited,
    CoolingDown,
    TooFar,
    TooNear,
    NoClearLine,
    NoWay,
    NoWeight,
    NotNext,
}

impl Verdict {
    const ALL: [(Self, &str); 9] = [
        (Self::Chosen, "was chosen"),
        (Self::Suited, "lost the draw by weight"),
        (Self::CoolingDown, "was cooling down"),
        (Self::TooFar, "did not reach the target"),
        (Self::TooNear, "had the target inside its min_range"),
        (Self::NoClearLine, "had no clear line"),
        (Self::NoWay, "had no floor to charge or leap on"),
        (Self::NoWeight, "has no weight, or is not for foes"),
        (Self::NotNext, "was not next in its combo or its order"),
    ];

    /// To follow the attack's name.
    pub fn clause(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// One for each of the first 16 attacks, in half a byte.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdicts([u8; 8]);

impl Verdicts {
    const NONE: u8 = 15;

    fn set(&mut self, index: usize, verdict: Verdict) {
        if let Some(byte) = self.0.get_mut(index / 2) {
            *byte = *byte & !(Self::NONE << (index % 2 * 4)) | (verdict as u8) << (index % 2 * 4);
        }
    }

    pub(crate) fn with_choice(mut self, chosen: Option<u8>) -> Self {
        chosen.into_iter().for_each(|index| self.set(index.into(), Verdict::Chosen));
        self
    }

    pub fn iter(self) -> impl Iterator<Item = Verdict> {
        let halves = self.0.into_iter().flat_map(|byte| [byte & Self::NONE, byte >> 4]);
        halves.map_while(|number| Some(Verdict::ALL.get(usize::from(number))?.0))
    }
}

impl FromIterator<Verdict> for Verdicts {
    fn from_iter<All: IntoIterator<Item = Verdict>>(all: All) -> Self {
        let mut packed = Self([u8::MAX; 8]);
        all.into_iter().take(16).enumerate().for_each(|(index, verdict)| packed.set(index, verdict));
        packed
    }
}
