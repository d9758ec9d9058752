//! What every way of moving is given, and what it answers.

use super::airspace::{sky::Sky, volume::FlyVolume};
use super::intent::Intent;
use super::step::{Step, Trip};
use super::surroundings::Surroundings;
use crate::base::body::Body;
use crate::base::names::Rename;
use crate::config::Motion;
use crate::rules::doors::DoorAhead;
use crate::world::nav::NavWorld;
use crate::world::nav::mesh::{GroundMotion, NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use crate::world::nav::path::Waypoint;
use crate::world::rays::Rays;
use crate::world::spatial::Occupant;
use glam::Vec3;
use std::sync::Arc;

/// One body, and what is asked of it, for one step.
pub struct Drive<'a> {
    pub(crate) body: &'a Body,
    pub(crate) intent: &'a Intent,
    pub(crate) motion: &'a Motion,
    pub(crate) access: Access,
    pub(crate) collision_mask: u32,
    /// A place counts as reached from at least this near, in metres.
    pub(crate) arrival_distance: f32,
    /// The space that it stays in, if it flies.
    pub(crate) volume: Option<&'a Arc<FlyVolume>>,
    /// `None` if it has no melee attack, and else whether that is ready or under way.
    pub(crate) wants_contact: &'a dyn Fn() -> Option<bool>,
    /// The velocity that takes it from its neighbours, where those are not in the crowd.
    pub(crate) push: Option<Vec3>,
    /// A flier that has a way looks at it this many times less often.
    pub review_scale: f32,
    pub(crate) around: Surroundings<'a>,
}

/// What bodies share and must use one at a time.
pub struct Pathing<'a> {
    pub(crate) nav: &'a mut NavWorld,
    pub(crate) sky: &'a mut Sky,
    pub(crate) rays: &'a mut dyn Rays,
}

pub struct Moved {
    pub(crate) step: Step,
    /// Its place in the next tick's crowd.
    pub(crate) occupant: Option<Occupant>,
}

/// Turns intents into steps. What only some ways of moving have is answered with nothing by the rest.
pub trait Locomotion: Send {
    /// From 0 to 1. It spreads the periodic work of many over ticks.
    fn phase(&self) -> f32;

    fn set_phase(&mut self, phase: f32);

    /// Catches up with wherever physics or the game has put the body, and with changes of the level.
    fn find_footing(&mut self, _drive: &Drive) {}

    /// Where its paths start.
    fn spot(&self, body: &Body) -> NavPoint;

    /// Without `pathing` it runs on any thread, and returns `None` if it needs that.
    fn step(&mut self, drive: &Drive, pathing: Option<Pathing>) -> Option<Moved>;

    /// Whether [`Self::probe`] has anything to do after this tick's step.
    fn wants_to_probe(&self) -> bool {
        false
    }

    /// Returns a ray that meets something solid and unbaked ahead of it.
    fn probe(&mut self, _drive: &Drive, _rays: &mut dyn Rays) -> Option<[Vec3; 2]> {
        None
    }

    /// Whether it has moved its body yet, and could go on from where that is after a load.
    fn has_momentum(&self) -> bool;

    fn rename(&mut self, _rename: Rename) {}

    /// Forgets its path, for a body that has been put somewhere else.
    fn restart(&mut self);

    /// Takes all that it remembers along with ground that has moved.
    fn carry(&mut self, _mesh: &NavMesh, _ground: &GroundMotion) {}

    fn trip(&self) -> Trip;

    /// The corners that it has yet to pass on the navmesh.
    fn waypoints(&self) -> &[Waypoint] {
        &[]
    }

    /// The points that it has yet to pass, on the navmesh or off it.
    fn route(&self) -> Vec<Vec3> {
        self.waypoints().iter().map(|waypoint| waypoint.spot.at).collect()
    }

    /// Whether a loss of height is its own doing, and no fall.
    fn is_aloft(&self) -> bool;

    /// How far it has dropped, in metres, in a fall that it carries out itself.
    fn fallen(&self) -> f32 {
        0.0
    }

    /// Upward, in metres a second.
    fn climb(&self) -> f32 {
        0.0
    }

    /// It is deep inside something, or has no way into its volume.
    fn is_trapped(&self) -> bool {
        false
    }

    /// Whether the navmesh says that there is ground under these feet, or did until it was unloaded.
    fn is_supported(&self, _feet: Vec3) -> bool {
        false
    }

    /// The shut door that it is waiting at.
    fn door(&self) -> Option<&DoorAhead> {
        None
    }

    /// Where its feet took off and will come down, while it is crossing a link.
    fn link(&self) -> Option<[Vec3; 2]> {
        None
    }

    /// The seconds that a jump takes, if this step was its first.
    fn starting_jump(&self) -> Option<f32> {
        None
    }

    /// False if it is not on a link.
    fn hand_over_link(&mut self) -> bool {
        false
    }

    /// It goes on from wherever the game has put it, if a link was handed over.
    fn take_back_link(&mut self) {}

    /// Root motion: it moves at this speed, whatever its brain asks for.
    fn set_animated_speed(&mut self, _speed: Option<f32>) {}
}
