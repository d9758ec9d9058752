//! What the floor and the turning speed leave of a step.

use crate::base::body::Body;
use crate::base::math::{at_height, flat, flat_distance};
use crate::locomotion::step::Footing;
use crate::locomotion::surroundings::Surroundings;
use crate::world::nav::mesh::NavPoint;
use crate::world::nav::obstacles::Access;
use glam::{Vec2, Vec3};

/// The next waypoint, seen from the body.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub distance: f32,
    pub height: f32,
}

impl Stride {
    /// Where a step ends, once walls and ledges have had their say. `spot` follows a body that glides.
    pub fn advance(
        self,
        spot: &mut NavPoint,
        body: &Body,
        access: Access,
        step: Vec2,
        is_on_path: bool,
        around: &Surroundings,
    ) -> (Vec3, Footing) {
        let feet = body.feet();
        // The length of a shorter step would round to 0, and be divided by.
        let step = if step.length_squared() < 1e-16 { Vec2::ZERO } else { step };
        match (around.nav.mesh_under(*spot), around.server) {
            (Some(mesh), _) => {
                let slope = mesh.triangle(spot.triangle).slope;
                let footing = if slope.length_squared() < 1e-6 { Footing::Level } else { Footing::Sloping };
                if step == Vec2::ZERO {
                    return (at_height(flat(feet), spot.at.y), footing);
                }
                // Speed is measured along the slope. Physics already slows a body going uphill.
                let (run, rise) = (step.length(), slope.dot(step).clamp(-step.length(), step.length()));
                let scale = if body.glides || rise < 0.0 { run / run.hypot(rise) } else { 1.0 };
                let next = mesh.slide(*spot, step * scale, access);
                // A body that is off the mesh walks back onto it, and is not snapped there.
                let reached = flat(feet) + flat(next.at - feet).clamp_length_max(run * scale);
                if body.glides && flat(next.at).distance_squared(reached) < 1e-6 {
                    *spot = next;
                }
                (at_height(reached, next.at.y), footing)
            }
            (_, Some(server)) if step != Vec2::ZERO => {
                let climb = (self.height - feet.y) * (step.length() / self.distance.max(0.01)).min(1.0);
                let wanted = feet + at_height(step, climb);
                let allowed = if is_on_path { None } else { server.closest_point(wanted) };
                let reached = allowed.filter(|point| flat_distance(*point, wanted) > 1e-3).unwrap_or(wanted);
                (
                    at_height(flat(feet) + flat(reached - feet).clamp_length_max(step.length()), wanted.y),
                    Footing::Sloping,
                )
            }
            _ => (feet + at_height(step, 0.0), Footing::Unknown),
        }
    }
}
