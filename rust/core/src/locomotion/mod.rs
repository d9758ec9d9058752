//! From an intent to a step.

mod air;
mod flocking;
mod ground;
mod intent;
mod navigation;
mod step;
mod surroundings;

pub use air::{Flier, FlyVolume, VolumeShape};
pub(crate) use air::{Flight, Sky};
pub(crate) use flocking::{as_member, separation};
pub use ground::Walker;
pub(crate) use ground::{Fall, Jump};
pub use intent::{Gait, Go, Goal, Intent};
pub use navigation::Navigation;
pub use step::{Footing, Progress, Step, Trip};
pub(crate) use surroundings::Surroundings;
