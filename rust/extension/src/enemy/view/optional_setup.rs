//! The properties that most brains leave unset, kept aside so that a crowd stays small.

use crate::resources::list::List;
use crate::resources::{AIPhase, AIVariant, ProfileSource};
use godot::prelude::*;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct OptionalSetup {
    pub squad: String,
    pub goal: Option<InstanceId>,
    pub leader: Option<InstanceId>,
    pub summon_spawner: Option<InstanceId>,
    pub fly_volume: Option<InstanceId>,
    pub variant: Option<Gd<AIVariant>>,
    pub phases: Rc<List<AIPhase>>,
    /// The place in `phases` of the one that it is in, and the profile that this gives it.
    pub phase: Option<usize>,
    pub phase_profile: Option<ProfileSource>,
}
