//! Geometry on the ground plane. A `Vec2` here is a world (x, z).

use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};

#[inline]
pub fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

#[inline]
pub fn at_height(point: Vec2, y: f32) -> Vec3 {
    Vec3::new(point.x, y, point.y)
}

#[inline]
pub fn flat_distance(a: Vec3, b: Vec3) -> f32 {
    flat(a - b).length()
}

/// The yaw, in radians, that points -Z along `direction`.
pub fn yaw_of(direction: Vec2) -> f32 {
    (-direction.x).atan2(-direction.y)
}

pub fn forward_of(yaw: f32) -> Vec2 {
    let (sin, cos) = yaw.sin_cos();
    Vec2::new(-sin, -cos)
}

/// The signed short way round from one yaw to another.
pub fn yaw_between(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// How far along `a..b`, from 0 to 1, the point nearest to `point` lies.
#[inline]
pub fn fraction_along(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    let along = b - a;
    ((point - a).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

#[inline]
pub fn nearest_on_segment(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    a.lerp(b, fraction_along(a, b, point))
}

/// Positive when `point` is to the left of the line from `a` through `b`.
#[inline]
pub fn side(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    (b - a).perp_dot(point - a)
}

/// By Andrew's monotone chain, anticlockwise. Points that lie on one line leave its ends.
pub fn convex_hull(points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
    let mut sorted = Vec::from_iter(points);
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    sorted.dedup_by(|a, b| a.distance_squared(*b) < 1e-8);
    let mut corners = Vec::new();
    for _ in 0..2 {
        let start = corners.len();
        for point in &sorted {
            while let [.., before, last] = corners[start..]
                && side(before, last, *point) <= 0.0
            {
                corners.pop();
            }
            corners.push(*point);
        }
        corners.pop();
        sorted.reverse();
    }
    if corners.is_empty() { sorted } else { corners }
}
