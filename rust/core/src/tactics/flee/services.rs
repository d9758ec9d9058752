//! What agents share and must use one at a time.

use super::planned::FleePlanner;
use crate::nav::NavWorld;
use crate::perception::Rays;

/// An agent gets these in the Resolve phase, if it has asked for them.
pub(crate) struct Services<'a> {
    pub nav: &'a mut NavWorld,
    pub flee_planner: &'a mut FleePlanner,
    pub rays: &'a mut dyn Rays,
}
