//! The one place that chooses how a body moves.

use super::air::Flier;
use super::drive::Locomotion;
use super::ground::Walker;
use crate::config::Motion;
use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};

#[derive(Clone, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "most walk, and every tick would follow the pointer")]
pub enum Mover {
    Ground(Walker),
    Air(Box<Flier>),
}

impl Mover {
    /// `phase`, from 0 to 1, spreads the periodic work of many over ticks.
    pub(crate) fn new(flies: bool, phase: f32) -> Self {
        if flies { Self::Air(Box::new(Flier::new(phase))) } else { Self::Ground(Walker::new(phase)) }
    }

    /// Follows a change of the settings.
    #[inline]
    pub(crate) fn fit(&mut self, motion: &Motion) {
        if motion.flies() != matches!(self, Self::Air(_)) {
            *self = Self::new(motion.flies(), self.phase());
        }
    }
}

impl Deref for Mover {
    type Target = dyn Locomotion;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Ground(walker) => walker,
            Self::Air(flier) => &**flier,
        }
    }
}

impl DerefMut for Mover {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Ground(walker) => walker,
            Self::Air(flier) => &mut **flier,
        }
    }
}
