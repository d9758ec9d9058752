//! Geometry and ordering that know nothing of agents.

mod bounds;
mod cheapest;
mod cylinder;
mod plane;

pub use bounds::Bounds;
pub(crate) use cheapest::Cheapest;
pub(crate) use cylinder::cylinder_entry;
pub use plane::{
    at_height, convex_hull, flat, flat_distance, forward_of, fraction_along, nearest_on_segment, side,
    yaw_between, yaw_of,
};

/// Says where ground that has moved has taken a point.
pub(crate) type Carried<'a> = &'a dyn Fn(glam::Vec3) -> glam::Vec3;

/// Spreads ids that are close together over all numbers. The high bits are the most even.
#[inline]
pub(crate) fn scramble(id: u32) -> u32 {
    id.wrapping_mul(0x9e37_79b9)
}
