//! Lines through upright cylinders.

use super::plane::flat;
use glam::Vec3;

/// The share of the way at which a line enters an upright cylinder.
pub(crate) fn cylinder_entry(from: Vec3, to: Vec3, feet: Vec3, radius: f32, height: f32) -> Option<f32> {
    let (start, along) = (from - feet, to - from);
    let run = flat(along).length_squared().max(1e-12);
    let nearest = -flat(start).dot(flat(along)) / run;
    let depth = radius.powi(2) - (flat(start) + flat(along) * nearest).length_squared();
    let half = (depth >= 0.0).then(|| (depth / run).sqrt())?;
    let rise = if along.y == 0.0 { 1e-9 } else { along.y };
    let (bottom, top) = (-start.y / rise, (height - start.y) / rise);
    let (enters, leaves) =
        ((nearest - half).max(bottom.min(top)).max(0.0), (nearest + half).min(bottom.max(top)).min(1.0));
    (enters <= leaves).then_some(enters)
}
