//! A level of boxes, for the tests of this folder.

use super::level::{SpawnLevel, SpawnProbe};
use crate::base::math::Bounds;
use crate::world::nav::mesh::{MeshSource, NavMesh, Polygons, RegionSource};
use crate::world::nav::{Floor, NavWorld};
use crate::world::spatial::Crowd;
use glam::Vec3;
use std::sync::Arc;

/// A bake floats above the floor, in metres.
const NAVMESH_LIFT: f32 = 0.4;

/// Centred on `x` and `z`, and reaching from below the ground up to `top`.
pub fn block(x: f32, z: f32, size_x: f32, size_z: f32, top: f32) -> Bounds {
    Bounds::around([
        Vec3::new(x - size_x * 0.5, -1.0, z - size_z * 0.5),
        Vec3::new(x + size_x * 0.5, top, z + size_z * 0.5),
    ])
}

#[derive(Default)]
pub struct Physics {
    pub blocks: Vec<Bounds>,
    /// It sees all that is further along x.
    pub camera: Option<Vec3>,
}

impl Physics {
    /// How far along the ray it enters each block, which is below 0 if it starts inside.
    fn hits(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = f32> {
        self.blocks.iter().filter_map(move |block| {
            let [low, high] = [block.min, block.max].map(|corner| (corner - from) / (to - from));
            let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
            (enters <= leaves.min(1.0) && leaves >= 0.0).then_some(enters)
        })
    }
}

impl SpawnProbe for Physics {
    fn ground(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        Some(from.lerp(to, self.hits(from, to).filter(|along| *along >= 0.0).min_by(f32::total_cmp)?))
    }

    fn overlaps_capsule(&mut self, centre: Vec3, radius: f32, height: f32) -> bool {
        let half = Vec3::new(radius, height * 0.5, radius);
        self.blocks.iter().any(|block| (centre.clamp(block.min, block.max) - centre).abs().cmplt(half).all())
    }

    fn is_clear(&mut self, from: Vec3, to: Vec3, _mask: u32) -> bool {
        self.hits(from, to).next().is_none()
    }

    fn camera_position(&self) -> Option<Vec3> {
        self.camera
    }

    fn is_in_frustum(&self, point: Vec3) -> bool {
        self.camera.is_some_and(|camera| point.x > camera.x)
    }
}

#[derive(Default)]
pub struct TestLevel {
    pub nav: NavWorld,
    pub crowd: Crowd,
    pub physics: Physics,
    pub floor_missing_for: f32,
}

impl TestLevel {
    /// The top of each block is an island of navmesh.
    pub fn on(floors: &[Bounds]) -> Self {
        let region = |Bounds { min, max }: &Bounds| {
            let corners = [(min.x, min.z), (max.x, min.z), (max.x, max.z), (min.x, max.z)];
            let mut polygons =
                Polygons::new(corners.map(|(x, z)| Vec3::new(x, max.y + NAVMESH_LIFT, z)).into());
            polygons.push([0, 1, 2, 3]);
            RegionSource::new(polygons)
        };
        let mesh = NavMesh::build(&MeshSource::new(floors.iter().map(region).collect()));
        let mut level = Self::default();
        level.nav.set_floor(Floor::Mesh(Arc::new(mesh)));
        level.physics.blocks = floors.to_vec();
        level
    }

    pub fn view(&mut self) -> SpawnLevel<'_> {
        SpawnLevel::new(&mut self.nav, &self.crowd, &mut self.physics, self.floor_missing_for)
    }
}
