//! Who needs a place, and where it may be.

use super::fairness::Fairness;
use super::places::Area;
use crate::base::body::Shape;
use crate::world::nav::obstacles::Access;
use glam::Vec3;

/// Where an enemy stands, and the way that it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnPoint {
    pub feet: Vec3,
    /// Radians.
    pub yaw: f32,
}

impl SpawnPoint {
    pub fn new(feet: Vec3, yaw: f32) -> Self {
        Self { feet, yaw }
    }
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SpawnZone<'a> {
    /// The free floor nearest to a point, whether or not it leads to the target.
    Near(Vec3),
    /// At one of these, or else beside one. The enemy faces as the point does.
    Points(&'a [SpawnPoint]),
    /// At this distance from the target, who must be given.
    Ring(f32),
    /// Anywhere in a rectangle. Without a navmesh, the ground is looked for below `height`.
    Area { area: Area, height: f32 },
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlaceRequest<'a> {
    pub zone: SpawnZone<'a>,
    pub shape: Shape,
    /// The navigation layers that the enemy may walk on.
    pub layers: u32,
    /// The obstacles that stop it. Its own layers are ignored.
    pub access: Access,
    /// The feet of whom the enemy should face and be able to reach.
    pub target: Option<Vec3>,
    pub fairness: Fairness,
    /// It appears in mid-air, at the height of its zone, and needs no floor.
    pub flies: bool,
}

impl<'a> PlaceRequest<'a> {
    /// With no target, and no care for fairness.
    pub fn new(zone: SpawnZone<'a>, shape: Shape, layers: u32) -> Self {
        Self {
            zone,
            shape,
            layers,
            access: layers.into(),
            target: None,
            fairness: Fairness::default(),
            flies: false,
        }
    }

    /// Where it may plan to go.
    pub(super) fn reach(&self) -> Access {
        let mut access = self.access;
        access.layers = self.layers;
        access
    }

    /// Where it may appear.
    pub(super) fn footing(&self) -> Access {
        self.reach().with_doors_shut()
    }
}
