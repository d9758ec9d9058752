//! What choosing a place needs to know of the level.

use crate::world::nav::NavWorld;
use crate::world::spatial::Crowd;
use glam::Vec3;

/// What only the host's physics or its camera can answer.
pub trait SpawnProbe {
    /// The first surface between two points. Agents and players must not count.
    fn ground(&mut self, from: Vec3, to: Vec3) -> Option<Vec3>;
    /// Whether any collider reaches into an upright capsule.
    fn overlaps_capsule(&mut self, centre: Vec3, radius: f32, height: f32) -> bool;
    /// Agents and players must not block the ray.
    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool;
    /// `None` if there is no camera, as on a server.
    fn camera_position(&self) -> Option<Vec3>;
    fn is_in_frustum(&self, point: Vec3) -> bool;
    /// Whether no wall hides anything from the camera, as in 2D.
    fn sees_over_walls(&self) -> bool {
        false
    }
}

#[non_exhaustive]
pub struct SpawnLevel<'a> {
    pub nav: &'a mut NavWorld,
    pub crowd: &'a Crowd,
    pub probe: &'a mut dyn SpawnProbe,
    /// How long `nav` has been without a floor, in seconds.
    pub floor_missing_for: f32,
}

impl<'a> SpawnLevel<'a> {
    pub fn new(
        nav: &'a mut NavWorld,
        crowd: &'a Crowd,
        probe: &'a mut dyn SpawnProbe,
        floor_missing_for: f32,
    ) -> Self {
        Self { nav, crowd, probe, floor_missing_for }
    }
}
