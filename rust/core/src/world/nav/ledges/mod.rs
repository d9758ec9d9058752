//! The floors of a level that is seen from the side, and the jumps between them.
//!
//! A `Vec2` here is a place of the feet on the screen, in metres from the level's origin, so y points down. Every solid
//! is widened by the body's box, which makes the body a point.

mod baker;
mod climber;
mod escape;
mod fixture;
mod graph;
mod jumps;
mod layout;
mod platforms;
mod props;
mod questions;
mod reach;
mod router;
mod search;
mod solid;
mod span;
mod square;
mod trajectory;

pub use baker::LedgeBaker;
pub use platforms::Platforms;
pub(crate) use platforms::{Ground, Standing};
pub use props::{Prop, PropKind};
pub(crate) use router::Router;
pub(crate) use search::{Leg, Then};
pub(crate) use square::{STEP_HEIGHT, Stop};
pub use trajectory::Trajectory;
