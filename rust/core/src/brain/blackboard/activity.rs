//! What one remembers who uses a spot, carries an item, or plays a clip.

use crate::base::math::Carried;
use crate::base::symbol::Symbol;
use crate::world::spots::SpotId;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A clip that takes the place of its gaits. The names of these fields, and of all below, are part of the saved format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipCue {
    pub name: Symbol,
    /// `None` loops. Otherwise it plays once, in so many seconds or, at 0, at its own speed.
    pub duration: Option<f32>,
    /// The game has not asked for it by name, so a model may well lack it.
    pub is_guess: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// With the tries that are left.
    Choosing(u8),
    Walking,
    Entering,
    Using,
    Leaving,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Visit {
    /// `None` is any of its config's, until it has chosen.
    pub activity: Option<Symbol>,
    pub speed: f32,
    pub stage: Stage,
    /// Of its stage.
    pub time_left: f32,
    /// After a load it finds the spot again, by its place.
    #[serde(skip)]
    pub spot: Option<SpotId>,
    pub at: Vec3,
    /// The floor from which it gets on.
    pub approach: Vec3,
    pub is_for_sleep: bool,
    /// It has used the spot to the end, and the simulation has yet to act on that.
    pub is_complete: bool,
}

/// The way from the floor onto a spot that is off the navmesh, such as a bed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Perch {
    pub from: Vec3,
    pub to: Vec3,
    pub yaw: f32,
    /// From 0 to 1.
    pub share: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Activity {
    pub visit: Option<Visit>,
    /// It outlasts a visit that is broken off, until the feet are back on the floor.
    pub perch: Option<Perch>,
    pub last_visited: Option<Vec3>,
    pub clip: Option<ClipCue>,
    /// It counts the clips, so that the same one can start again.
    pub clips_started: u8,
    /// The item knows who carries it.
    #[serde(skip)]
    pub carries_item: bool,
}

impl Perch {
    pub fn feet(&self) -> Vec3 {
        // It rises early, so that it clears the edge.
        self.from
            .lerp(self.to, self.share)
            .with_y(self.from.y + (self.to.y - self.from.y) * self.share.sqrt())
    }
}

impl Stage {
    pub fn description(self) -> &'static str {
        match self {
            Self::Choosing(_) => "looking for",
            Self::Walking => "on its way to",
            Self::Entering => "getting on",
            Self::Using => "using",
            Self::Leaving => "getting off",
        }
    }
}

impl Visit {
    pub fn is_on_spot(&self) -> bool {
        matches!(self.stage, Stage::Entering | Stage::Using | Stage::Leaving)
    }
}

impl Activity {
    #[inline]
    pub fn has_requests(&self) -> bool {
        self.visit.as_ref().is_some_and(|visit| match visit.stage {
            Stage::Choosing(tries) => tries > 0 && visit.time_left <= 0.0,
            _ => visit.spot.is_none(),
        })
    }

    pub fn play(&mut self, clip: Option<ClipCue>) {
        (self.clip, self.clips_started) = (clip, self.clips_started.wrapping_add(1));
    }

    pub fn end_visit(&mut self) {
        if self.visit.take().is_some() {
            self.clip = None;
        }
    }

    pub fn carry(&mut self, carried: Carried) {
        if let Some(visit) = &mut self.visit {
            let shift = carried(visit.approach) - visit.approach;
            (visit.at, visit.approach) = (visit.at + shift, visit.approach + shift);
        }
        if let Some(perch) = &mut self.perch {
            let shift = carried(perch.from) - perch.from;
            (perch.from, perch.to) = (perch.from + shift, perch.to + shift);
        }
    }
}
