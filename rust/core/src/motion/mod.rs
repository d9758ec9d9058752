//! From an intent to a step: following routes, keeping apart, jumping links and working loose.

mod crowd;
mod fall;
mod follower;
mod jump;
mod steering;
mod stride;
mod stuck;
mod walker;

pub use crowd::Crowd;
pub(crate) use fall::Fall;
pub use walker::Walker;

use crate::senses::ActorId;
use glam::{Vec2, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// Where the feet should get to.
    pub at: Vec3,
    /// How near is near enough, measured flat.
    pub within: f32,
    /// Who is being chased, and whether `at` is where they are now.
    pub quarry: Option<(ActorId, bool)>,
}

impl Goal {
    pub fn place(at: Vec3) -> Self {
        Self { at, within: 0.15, quarry: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Go {
    Nowhere,
    To(Goal),
    /// In a unit direction, sliding along walls.
    Along(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gait {
    /// It faces the way that it goes.
    Forwards,
    /// It keeps facing what it would at rest.
    Strafing,
    /// It neither turns nor steers.
    Shoved,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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

    pub fn go(goal: Goal, speed: f32) -> Self {
        Self { go: Go::To(goal), speed, ..Self::REST }
    }
}

/// Why a body is moving or not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Progress {
    #[default]
    Resting,
    AwaitingRoute,
    Moving,
    /// Waiting behind others.
    Queueing,
    Arrived,
    CrossingLink,
    /// As near as it can get.
    Unreachable,
    Stuck,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Trip {
    pub goal: Vec3,
    pub progress: Progress,
}

impl Trip {
    /// Whether there is no point in going on towards this goal.
    pub fn has_ended_at(&self, goal: Vec3) -> bool {
        self.goal == goal
            && matches!(self.progress, Progress::Arrived | Progress::Unreachable | Progress::Stuck)
    }

    pub fn outcome(&self) -> &'static str {
        match self.progress {
            Progress::Unreachable => "the destination cannot be reached",
            Progress::Stuck => "got stuck on the way",
            _ => "arrived",
        }
    }
}

/// What the body should do in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub velocity: Vec2,
    /// Where that leads. The height is that of the navmesh, which may float above the ground.
    pub feet: Vec3,
    pub yaw: f32,
    pub footing: Footing,
    /// False off the navmesh, where nothing says what is walkable, and while it is being pushed.
    pub may_climb: bool,
    pub became_stuck: bool,
    /// It sets off across a link in the next tick.
    pub reached_link: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Footing {
    /// There is no navmesh to give a height, so it is unchanged.
    Unknown,
    Level,
    Sloping,
    /// Crossing a link. The body goes exactly to the step's feet, whatever moves it otherwise.
    InAir,
    /// The game has taken over a link, and the body must be left alone.
    HandedOver,
}
