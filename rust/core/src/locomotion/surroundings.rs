//! What a body steers by.

use crate::world::actors::ActorRegistry;
use crate::world::nav::{NavView, PathServer};
use crate::world::spatial::Crowd;

#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub delta: f32,
    /// How often it looks ahead for solids, in seconds, and how often while it closes in on its target.
    pub feel_intervals: [f32; 2],
    pub nav: &'a NavView,
    pub crowd: &'a Crowd,
    pub actors: &'a ActorRegistry,
    /// Given only on the host's thread, and only if the floor is one.
    pub server: Option<&'a dyn PathServer>,
}
