//! How far the navmesh floats above the real ground, learned by one ray for each triangle. Members take turns
//! to see how far that is off where they stand.

use crate::base::math::flat;
use crate::world::nav::mesh::{NavMesh, NavPoint};
use crate::world::rays::Rays;
use glam::Vec3;

/// The ground is looked for this far above and below the navmesh, in metres.
const REACH_UP: f32 = 0.3;
const REACH_DOWN: f32 = 1.0;
/// A default bake floats this high, in metres.
const HIGHEST_GUESS: f32 = 0.5;

#[derive(Default)]
pub(super) struct Ground {
    /// By triangle. NaN is not known yet.
    lifts: Vec<f32>,
    /// The last that was found, which serves for those that are not known.
    pub usual: Option<f32>,
}

impl Ground {
    pub fn forget(&mut self) {
        self.lifts.clear();
    }

    /// Until a ray has told, the feet of one who was put on the ground do.
    pub fn guess(&mut self, spot: NavPoint, feet: Vec3) {
        self.usual.get_or_insert((spot.at.y - feet.y).clamp(0.0, HIGHEST_GUESS));
    }

    pub fn has_guess(&self) -> bool {
        self.usual.is_some()
    }

    fn known(&self, triangle: u32) -> Option<f32> {
        self.lifts.get(triangle as usize).copied().filter(|lift| !lift.is_nan())
    }

    #[inline]
    pub fn feet(&self, spot: NavPoint) -> Vec3 {
        spot.at - Vec3::Y * self.known(spot.triangle).or(self.usual).unwrap_or(0.0)
    }

    /// How far the real ground is above [`Self::feet`], beside a kerb for instance.
    pub fn error_at(&self, spot: NavPoint, mask: u32, rays: &mut dyn Rays) -> f32 {
        lift_at(spot.at, mask, rays).map_or(0.0, |lift| spot.at.y - lift - self.feet(spot).y)
    }

    pub fn measure(&mut self, mesh: &NavMesh, spot: NavPoint, mask: u32, rays: &mut dyn Rays) {
        if self.known(spot.triangle).is_some() {
            return;
        }
        let triangle = mesh.triangle(spot.triangle);
        let at = triangle.surface_at(triangle.centre().midpoint(flat(spot.at)));
        self.usual = lift_at(at, mask, rays).or(self.usual);
        self.lifts.resize(mesh.triangles().len(), f32::NAN);
        self.lifts[spot.triangle as usize] = self.usual.unwrap_or(0.0);
    }
}

fn lift_at(at: Vec3, mask: u32, rays: &mut dyn Rays) -> Option<f32> {
    let ground = rays.obstacle(at + Vec3::Y * REACH_UP, at - Vec3::Y * REACH_DOWN, mask)?;
    // A ray that starts inside something ends where it starts.
    Some(at.y - ground.y).filter(|lift| *lift > 0.01 - REACH_UP)
}
