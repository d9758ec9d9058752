//! How far an attack has got.

use serde::{Deserialize, Serialize};

/// The names of these variants and fields are part of the saved format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Swing {
    #[default]
    Arriving,
    Waiting,
    WindingUp {
        attack: u8,
        time_left: f32,
        awaits_cue: bool,
    },
    /// With the time left.
    Striking(f32),
    FollowingThrough(f32),
    /// Between two shots of a burst.
    Bursting {
        attack: u8,
        fired: u16,
        time_left: f32,
    },
    /// In a charge or a leap.
    Travelling,
    Recovering(f32),
    /// It has destroyed itself.
    Spent,
}

impl Swing {
    pub fn is_striking(&self) -> bool {
        matches!(self, Self::Striking(_))
    }

    pub fn is_under_way(&self) -> bool {
        !matches!(self, Self::Arriving | Self::Waiting)
    }

    pub fn has_landed(&self) -> bool {
        matches!(self, Self::Striking(_) | Self::FollowingThrough(_) | Self::Recovering(_))
    }

    pub fn cue(&mut self) {
        if let Self::WindingUp { time_left, awaits_cue, .. } = self {
            (*time_left, *awaits_cue) = (0.0, false);
        }
    }
}
