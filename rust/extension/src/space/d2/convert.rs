//! Between pixels on the screen and metres on the ground.

use crate::support::convert::is_in_bounds;
use enemy_ai_core::base::math::{at_height, flat, forward_of, yaw_of};
use glam::{Vec2, Vec3};
use godot::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};

pub const IS_FLAT: bool = true;
/// The pixels in a metre, for limits and defaults that no setting may change.
pub const USUAL_UNITS: f32 = 32.0;
/// In metres: the height that a game's rays and blasts are taken to be at, and the least that a body has.
pub(super) const AIM_HEIGHT: f32 = 0.15;
pub const LOWEST_BODY: f32 = 0.4;

static PIXELS_PER_METRE: [AtomicU32; 2] = [const { AtomicU32::new(USUAL_UNITS.to_bits()) }; 2];

/// Across the screen, and down it.
#[inline]
pub(super) fn pixels_per_metre() -> Vec2 {
    PIXELS_PER_METRE.each_ref().map(|axis| f32::from_bits(axis.load(Ordering::Relaxed))).into()
}

pub(super) fn set_pixels_per_metre(scale: Vec2) {
    PIXELS_PER_METRE
        .iter()
        .zip(scale.to_array())
        .for_each(|(axis, pixels)| axis.store(pixels.to_bits(), Ordering::Relaxed));
}

#[inline]
pub(super) fn to_ground(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y) / pixels_per_metre()
}

#[inline]
pub fn to_core(vector: Vector2) -> Vec3 {
    at_height(to_ground(vector), 0.0)
}

#[inline]
pub fn to_engine(vector: Vec3) -> Vector2 {
    Vector2::from_array((flat(vector) * pixels_per_metre()).to_array())
}

pub fn is_place(point: Vector2) -> bool {
    is_in_bounds(to_core(point))
}

/// A length is measured across the screen.
#[inline]
pub fn metres(pixels: f32) -> f32 {
    pixels / pixels_per_metre().x
}

#[inline]
pub fn units(metres: f32) -> f32 {
    metres * pixels_per_metre().x
}

pub fn size_in_metres(size: Vector2) -> Vector2 {
    Vector2::from_array(to_ground(size).to_array())
}

/// A point that a game's ray or blast starts or ends at.
pub fn to_aim(point: Vector2) -> Vec3 {
    at_height(to_ground(point), AIM_HEIGHT)
}

/// Where a line goes down through the floor.
#[inline]
pub(super) fn floor_between(from: Vec3, to: Vec3) -> Option<Vec3> {
    (from.y >= 0.0 && to.y < 0.0).then(|| from.lerp(to, from.y / (from.y - to.y)).with_y(0.0))
}

/// For a point that physics has found on a line.
pub(super) fn point_on([from, to]: [Vec3; 2], point: Vector2) -> Vec3 {
    let share = to_ground(point).distance(flat(from)) / flat(to - from).length().max(1e-6);
    at_height(to_ground(point), from.y + (to.y - from.y) * share.min(1.0))
}

pub(super) fn to_normal(normal: Vector2) -> Vec3 {
    at_height((Vec2::new(normal.x, normal.y) * pixels_per_metre()).normalize_or_zero(), 0.0)
}

/// The unit direction that a node points in, or zero.
pub fn ahead_of(pose: Transform2D) -> Vec3 {
    to_core(pose.a).normalize_or_zero()
}

pub(super) fn to_yaw(direction: Vector2) -> f32 {
    yaw_of(to_ground(direction))
}

pub(super) fn direction_of(yaw: f32) -> Vector2 {
    to_engine(at_height(forward_of(yaw), 0.0))
}

/// The corners of a box round a node, from the floor to above a head.
pub(super) fn box_corners(transform: Transform2D, size: Vector2) -> [Vec3; 8] {
    let corner = |index: usize| {
        let side = |bit: usize| if index & bit == 0 { -0.5 } else { 0.5 };
        at_height(to_ground(transform * (size * Vector2::new(side(1), side(2)))), 0.5 + side(4) * 3.0)
    };
    std::array::from_fn(corner)
}
