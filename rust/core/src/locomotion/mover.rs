//! The one place that chooses how a body moves.

use super::air::Flier;
use super::drive::Locomotion;
use super::ground::Walker;
use super::platforms::Platformer;
use crate::config::Motion;
use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};

#[derive(Clone, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "most walk, and every tick would follow the pointer")]
pub enum Mover {
    Ground(Walker),
    Air(Box<Flier>),
    Platforms(Box<Platformer>),
}

impl Mover {
    pub(crate) fn walking() -> Self {
        Self::Ground(Walker::new(0.0))
    }

    /// Follows a change of the settings.
    #[inline]
    pub(crate) fn fit(&mut self, motion: &Motion) {
        match (&*self, motion.flies(), motion.is_on_ledges()) {
            (Self::Air(_), true, _) | (Self::Platforms(_), false, true) | (Self::Ground(_), false, false) => {
            }
            (_, true, _) => *self = Self::Air(Box::new(Flier::new(self.phase()))),
            (_, _, true) => *self = Self::Platforms(Box::new(Platformer::new(self.phase()))),
            _ => *self = Self::Ground(Walker::new(self.phase())),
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
            Self::Platforms(platformer) => &**platformer,
        }
    }
}

impl DerefMut for Mover {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Ground(walker) => walker,
            Self::Air(flier) => &mut **flier,
            Self::Platforms(platformer) => &mut **platformer,
        }
    }
}
