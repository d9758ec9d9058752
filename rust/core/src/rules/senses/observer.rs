//! Who is looking.

use crate::base::body::Body;
use crate::base::ids::ActorId;
use crate::config::Config;
use crate::world::actors::ActorRegistry;
use glam::Vec3;

#[derive(Clone, Copy)]
pub(crate) struct Observer<'a> {
    pub body: &'a Body,
    pub config: &'a Config,
    pub actors: &'a ActorRegistry,
    pub delta: f32,
    /// It never turns on this one.
    pub leader: Option<ActorId>,
    /// It keeps a target that it can, and looks for no other.
    pub is_busy: bool,
    /// Whether someone who stands there is in its cone, and worth going after.
    pub would_notice: &'a dyn Fn(Vec3) -> bool,
}
