//! What a navmesh keeps of the things that it was made from, so that each can change alone.

use super::source::{LinkSource, MeshSource};
use crate::base::math::Bounds;
use crate::world::nav::obstacles::{Barriers, Obstacle, ObstacleId};
use crate::world::spatial::Bvh;
use glam::{Affine3A, DAffine3, Vec3};
use std::ops::Range;

/// The host chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RegionId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LinkId(pub u64);

/// A jump that was found at one place of a region's own triangle, for the kind of jumper with this bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JumpId {
    pub triangle: u32,
    pub place: u32,
    pub number: u8,
    pub kind: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LinkKey {
    Placed(LinkId),
    Found(JumpId),
}

impl LinkKey {
    /// 0 for a link that anyone may take.
    pub fn jumper(self) -> u16 {
        if let Self::Found(id) = self { id.kind } else { 0 }
    }
}

/// As in [`MeshSource`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerances {
    pub weld_cell: Vec3,
    pub edge_margin: f32,
    pub link_radius: f32,
}

impl Tolerances {
    pub fn of(source: &MeshSource) -> Self {
        Self { weld_cell: source.weld_cell, edge_margin: source.edge_margin, link_radius: source.link_radius }
    }
}

impl Default for Tolerances {
    fn default() -> Self {
        Self::of(&MeshSource::new(Vec::new()))
    }
}

#[derive(Clone)]
pub(super) struct Region {
    pub id: RegionId,
    /// The triangles that it was made with. Those that are cut up lie dormant, on no layer.
    pub triangles: Range<u32>,
    /// Of those, counted from the first.
    pub tree: Bvh,
    pub transform: Affine3A,
    pub layers: u32,
    pub travel_cost: f32,
    pub enter_cost: f32,
    pub joins_nearby_edges: bool,
    /// How far its bake keeps from walls, in metres.
    pub clearance: f32,
    pub times_moved: u32,
    /// False once splitting its triangles has failed.
    pub is_refinable: bool,
}

#[derive(Clone)]
pub(super) struct Link {
    pub source: LinkSource,
    /// As [`LinkKey::jumper`].
    pub jumper: u16,
    /// The triangle that it starts on, and its two ends on the mesh.
    pub anchor: Option<(u32, [Vec3; 2])>,
    /// Those of the obstacles that it leads through.
    pub barriers: Barriers,
}

#[derive(Clone)]
pub(super) struct PlacedObstacle {
    pub obstacle: Obstacle,
    /// The regions' own triangles that it may cut.
    pub triangles: Vec<u32>,
    /// The region that carries it.
    pub region: Option<u32>,
}

/// A region's triangle that obstacles have cut up.
#[derive(Clone, Default)]
pub(super) struct Carving {
    pub obstacles: Vec<ObstacleId>,
    pub pieces: Option<Range<u32>>,
}

/// Regions that have moved as one.
#[derive(Clone)]
pub(super) struct Move {
    /// Far from the origin, single precision would round a slow turn away.
    pub motion: DAffine3,
    pub bounds_before: Bounds,
}

impl Move {
    pub fn between(before: Affine3A, after: Affine3A, bounds_before: Bounds) -> Self {
        Self { motion: after.as_daffine3() * before.as_daffine3().inverse(), bounds_before }
    }

    pub fn carry(&self, point: Vec3) -> Vec3 {
        self.motion.transform_point3(point.as_dvec3()).as_vec3()
    }
}

/// What one edit has done to the ways across the mesh. Ground that only moves is not in it.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    /// Those that are new or gone, or whose portals have changed.
    pub triangles: Vec<u32>,
    /// Places in the list of portals that no longer mean what they did.
    pub portals: Vec<u32>,
    pub areas: Vec<Bounds>,
    /// Where regions have come or gone.
    pub regions: Vec<Bounds>,
    /// The triangles that have gone, and whose jumps have to.
    pub(super) lost_jumps: Vec<Range<u32>>,
}
