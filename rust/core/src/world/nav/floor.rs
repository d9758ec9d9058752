//! What a host gives agents to walk on.

use super::mesh::NavMesh;
use super::path::Path;
use glam::Vec3;
use std::sync::Arc;

/// Answers for a map whose polygons cannot be read.
pub trait PathServer {
    fn closest_point(&self, to: Vec3) -> Option<Vec3>;
    /// Writes the path to the reachable point nearest to `to`, without its starting point.
    fn find_route(&self, from: Vec3, to: Vec3, layers: u32, path: &mut Path);
}

#[derive(Default)]
pub enum Floor {
    /// There is no navmesh, so walkers go in straight lines.
    #[default]
    Missing,
    Mesh(Arc<NavMesh>),
    Server(Box<dyn PathServer>),
    /// The level is seen from the side. [`super::NavWorld::set_platforms`] gives them, in each tick.
    Ledges,
}
