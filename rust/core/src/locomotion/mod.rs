//! From an intent to a step.

mod air;
mod airspace;
mod drive;
mod flocking;
mod ground;
mod intent;
mod mover;
mod navigation;
mod platforms;
mod step;
mod surroundings;

pub(crate) use air::Flier;
pub(crate) use airspace::sky::Sky;
pub use airspace::volume::{FlyVolume, VolumeShape};
pub use drive::{Drive, Locomotion, Moved, Pathing};
pub(crate) use ground::{
    CLOSING_IN_DISTANCE, Fall, Jump, arrival, arrival_distance, is_closing_in, is_stranded, sweep,
};
pub use intent::{Gait, Go, Goal, Intent, Leap};
pub use mover::Mover;
pub use navigation::Navigation;
pub(crate) use platforms::{Leader, Platformer};
pub use step::{Footing, Progress, Step, Trip};
pub(crate) use surroundings::Surroundings;
