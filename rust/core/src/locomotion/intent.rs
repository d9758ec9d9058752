//! What behaviour asks of a body.

use crate::base::ids::ActorId;
use crate::base::names::Rename;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A place is reached from this near, in metres.
const ARRIVAL_DISTANCE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// Where the feet should get to.
    pub at: Vec3,
    /// How near is near enough, measured flat.
    pub within: f32,
    /// Who is being chased, and whether `at` is where they are now.
    pub quarry: Option<(ActorId, bool)>,
}

impl Goal {
    /// `is_current` says that `at` is where the target is now, and not where it is remembered.
    pub(crate) fn chase(target: ActorId, at: Vec3, is_current: bool, within: f32) -> Self {
        Self { at, within, quarry: Some((target, is_current)) }
    }

    #[inline]
    pub(crate) fn target(&self) -> Option<ActorId> {
        self.quarry.map(|target| target.0)
    }

    pub fn place(at: Vec3) -> Self {
        Self { at, within: ARRIVAL_DISTANCE, quarry: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Go {
    Nowhere,
    To(Goal),
    /// In a unit direction, sliding along walls.
    Along(Vec2),
    /// Through the air, which cannot be called off. It is asked for once.
    Leap(Leap),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leap {
    /// Where the feet land.
    pub to: Vec3,
    /// Of the middle of the arc, above its chord.
    pub height: f32,
    pub duration: f32,
}

impl Leap {
    /// At a share of its time, from 0 to 1.
    pub(crate) fn point(&self, from: Vec3, share: f32) -> Vec3 {
        from.lerp(self.to, share) + Vec3::Y * (4.0 * self.height * share * (1.0 - share))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gait {
    /// It faces the way that it goes.
    Forwards,
    /// It keeps facing what it would at rest.
    Strafing,
    /// It neither turns nor steers.
    Shoved,
    /// Likewise, but on its own legs, so that it climbs steps.
    Charging,
}

impl Gait {
    #[inline]
    pub(crate) fn is_headlong(self) -> bool {
        matches!(self, Self::Shoved | Self::Charging)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub go: Go,
    pub speed: f32,
    pub gait: Gait,
    pub face_at_rest: Option<Vec3>,
    /// Others go round it, and do not push it aside.
    pub holds_ground: bool,
    pub takes_room: bool,
}

impl Intent {
    pub const REST: Self = Self {
        go: Go::Nowhere,
        speed: 0.0,
        gait: Gait::Forwards,
        face_at_rest: None,
        holds_ground: false,
        takes_room: true,
    };

    pub(crate) fn goal(&self) -> Option<&Goal> {
        if let Go::To(goal) = &self.go { Some(goal) } else { None }
    }

    /// Whom it chases.
    #[inline]
    pub(crate) fn target(&self) -> Option<ActorId> {
        self.goal()?.target()
    }

    pub(crate) fn renamed(mut self, rename: Rename) -> Self {
        if let Go::To(Goal { quarry: Some((id, _)), .. }) = &mut self.go {
            *id = rename(*id);
        }
        self
    }

    pub fn go(goal: Goal, speed: f32) -> Self {
        Self { go: Go::To(goal), speed, ..Self::REST }
    }
}
