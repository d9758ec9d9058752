//! Keeps fliers apart, in three dimensions.

use crate::base::body::Body;
use crate::base::math::{at_height, flat};
use crate::config::Motion;
use crate::world::spatial::{Crowd, Occupant};
use glam::{Vec2, Vec3};

/// It feels a neighbour from this many metres before its `spacing`.
const FEELING_DISTANCE: f32 = 0.5;
/// The push of one that it touches, as a multiple of `run_speed`.
const STRENGTH: f32 = 1.5;

/// The velocity that takes it from its neighbours. `quirk` parts two who are on one point.
pub(crate) fn separation(body: &Body, motion: &Motion, crowd: &Crowd, quirk: f32) -> Vec3 {
    let (centre, mut push) = (body.shape.point(body.origin, 0.5), Vec3::ZERO);
    let (room, nudge) =
        (motion.spacing + FEELING_DISTANCE, at_height(Vec2::from_angle(quirk * 100.0), quirk - 0.5) * 0.05);
    crowd.for_each_near(flat(centre), body.shape.radius + room, |other, offset| {
        let (away, distance) = (at_height(-offset, centre.y - other.feet_height - other.height * 0.5)
            + nudge)
            .normalize_and_length();
        let depth = 1.0 - (distance - body.shape.radius - other.radius) / room;
        push += away * depth.max(0.0) * f32::from(other.id != body.id);
    });
    push * motion.run_speed * STRENGTH
}

pub(crate) fn as_occupant(body: &Body, feet: Vec3, velocity: Vec2) -> Occupant {
    Occupant {
        id: body.id,
        at: flat(feet),
        velocity,
        feet_height: feet.y,
        height: body.shape.height,
        radius: body.shape.radius,
        spine: Default::default(),
        remaining: 0.0,
        target: None,
        holds_ground: false,
        quirk: 0,
        heading: Default::default(),
        is_wrong_side: false,
        is_backing: false,
    }
}
