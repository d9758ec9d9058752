//! From an intent to a step.

mod ground;
mod intent;
mod step;

pub(crate) use ground::Fall;
pub use ground::Walker;
pub use intent::{Gait, Go, Goal, Intent};
pub use step::{Footing, Progress, Step, Trip};
