//! Where on the navmesh a body stands, while both the body and the mesh change.

use crate::base::math::{flat, flat_distance};
use crate::world::nav::NavView;
use crate::world::nav::mesh::{NONE, NavMesh, NavPoint};
use crate::world::nav::obstacles::Access;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A body further than this from its spot, flat or in height, is looked up afresh. In metres.
const ASTRAY: Vec2 = Vec2::new(0.35, 1.2);
/// A move of more than 2 m in one tick is a teleport. In square metres.
const TELEPORT_DISTANCE_SQUARED: f32 = 4.0;
/// A body whose region has gone waits for it, unless another is within this many metres.
const STRANDING_DISTANCE: f32 = 2.0;
/// The way out of an obstacle ends this far beyond its edge, in metres.
const EXIT_MARGIN: f32 = 0.25;

/// Whether one whose ground has gone should wait for it, and not go to the `nearest` that is left.
pub(crate) fn is_stranded(mesh: &NavMesh, feet: Vec3, nearest: NavPoint) -> bool {
    flat_distance(nearest.at, feet) > STRANDING_DISTANCE && !mesh.spans(feet)
}

/// What a walker's path has to catch up with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Nothing,
    /// The mesh has been edited since this revision.
    Edited(u32),
    /// Another floor, or other rules.
    Everything,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Foothold {
    pub spot: NavPoint,
    #[serde(skip, default = "no_access")]
    pub access: Access,
    /// Those of the floor that `spot` is valid for.
    #[serde(skip, default = "loaded")]
    version: u32,
    #[serde(skip)]
    revision: u32,
    last_feet: Vec3,
    is_stranded: bool,
    /// It stands where an obstacle has appeared, and has to walk out to here.
    pub exit: Option<Box<Vec3>>,
}

/// The `version` of one that has come out of a save.
const fn loaded() -> u32 {
    u32::MAX - 1
}

fn no_access() -> Access {
    0.into()
}

impl Default for Foothold {
    fn default() -> Self {
        Self {
            spot: NavPoint { triangle: NONE, at: Vec3::ZERO },
            access: no_access(),
            version: u32::MAX,
            revision: 0,
            last_feet: Vec3::NAN,
            is_stranded: false,
            exit: None,
        }
    }
}

impl Foothold {
    pub fn has_stood(&self) -> bool {
        !self.last_feet.is_nan()
    }

    #[inline]
    pub fn is_loaded(&self) -> bool {
        self.version == loaded()
    }

    /// Takes this floor for the one that its spot was found on.
    pub fn adopt(&mut self, access: Access, nav: &NavView) {
        (self.version, self.access) = (nav.version, access);
        self.revision = nav.mesh.as_ref().map_or(0, |mesh| mesh.revision());
    }

    #[inline]
    pub fn is_teleport(&self, feet: Vec3) -> bool {
        (feet - self.last_feet).length_squared() > TELEPORT_DISTANCE_SQUARED
    }

    /// There is a navmesh, and none of it is for this body.
    #[inline]
    pub fn has_no_ground(&self, nav: &NavView) -> bool {
        self.spot.triangle == NONE && nav.mesh.is_some()
    }

    /// Whether the navmesh says that there is ground under these feet, or did until it was unloaded.
    pub fn supports(&self, feet: Vec3) -> bool {
        self.is_stranded || self.spot.triangle != NONE && !self.is_astray(feet)
    }

    fn is_astray(&self, feet: Vec3) -> bool {
        let gap = feet - self.spot.at;
        flat(gap).length_squared() > ASTRAY.x * ASTRAY.x || gap.y.abs() > ASTRAY.y
    }

    /// Where its paths may lead.
    #[inline]
    pub fn planning_access(&self) -> Access {
        if self.exit.is_some() { self.access.without_obstacles() } else { self.access }
    }

    /// Where its steps may.
    #[inline]
    pub fn stepping_access(&self) -> Access {
        if self.exit.is_some() { self.access.without_obstacles() } else { self.access.with_doors_shut() }
    }

    /// Brings the spot up to date with wherever physics or the game has put the body.
    #[inline]
    pub fn update(&mut self, feet: Vec3, access: Access, is_on_link: bool, nav: &NavView) -> Change {
        let has_moved = std::mem::replace(&mut self.last_feet, feet) != feet;
        let revision = nav.mesh.as_ref().map_or(0, |mesh| mesh.revision());
        let since = std::mem::replace(&mut self.revision, revision);
        if (self.version, self.access) != (nav.version, access) {
            self.is_stranded &= self.version == nav.version;
            (self.version, self.access) = (nav.version, access);
            self.locate(feet, nav);
            return Change::Everything;
        }
        match nav.mesh_under(self.spot) {
            Some(mesh)
                if since != revision
                    && (self.exit.is_some() || !mesh.has_kept(self.spot.triangle, since)) =>
            {
                self.is_stranded = !self.is_astray(feet);
                self.locate(feet, nav);
            }
            Some(_) if is_on_link => {}
            Some(mesh) => {
                if has_moved && flat(feet) != flat(self.spot.at) {
                    self.spot = mesh.slide(self.spot, flat(feet - self.spot.at), self.stepping_access());
                }
                if has_moved && self.is_astray(feet) {
                    self.locate(feet, nav);
                }
                self.exit.take_if(|_| mesh.triangle(self.spot.triangle).admits(access.with_doors_shut()));
            }
            None if since != revision || self.is_stranded && has_moved => {
                self.locate(feet, nav);
                return Change::Everything;
            }
            None => self.spot.at = feet,
        }
        if since == revision { Change::Nothing } else { Change::Edited(since) }
    }

    pub fn locate(&mut self, feet: Vec3, nav: &NavView) {
        self.spot = nav.locate(feet, self.access.without_obstacles());
        self.is_stranded &= nav.mesh.as_deref().is_some_and(|mesh| is_stranded(mesh, feet, self.spot));
        if self.is_stranded {
            self.spot = NavPoint { triangle: NONE, at: feet };
        }
        self.exit = nav.mesh_under(self.spot).and_then(|mesh| self.way_out(mesh)).map(Box::new);
    }

    fn way_out(&self, mesh: &NavMesh) -> Option<Vec3> {
        let (spot, access) = (self.spot, self.access.with_doors_shut());
        if mesh.triangle(spot.triangle).admits(access) {
            return None;
        }
        // The nearest free ground may be behind a wall, and is then only the second choice.
        let is_in_view = |edge: &NavPoint| mesh.is_straight_walk(spot, *edge, access.without_obstacles());
        let nearest = mesh.locate(spot.at, access)?;
        let in_view = || {
            mesh.locate_among(spot.at, |triangle| {
                mesh.triangle(triangle).admits(access)
                    && is_in_view(&mesh.spot_inside(triangle, flat(spot.at)))
            })
        };
        let edge = Some(nearest).filter(is_in_view).or_else(in_view).unwrap_or(nearest);
        Some(mesh.slide(edge, flat(edge.at - spot.at).normalize_or_zero() * EXIT_MARGIN, access).at)
    }

    pub fn carry(&mut self, carried: impl Fn(Vec3) -> Vec3) {
        for point in [&mut self.spot.at, &mut self.last_feet].into_iter().chain(self.exit.as_deref_mut()) {
            *point = carried(*point);
        }
    }
}
