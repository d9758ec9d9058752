//! The shapes that physics is asked about. Their sizes are in metres.

use super::convert::{pixels_per_metre, to_engine};
use glam::Vec3;
use godot::classes::{CircleShape2D, RectangleShape2D, Shape2D};
use godot::prelude::*;

/// A body may touch a wall, by this many pixels.
const LEEWAY: f32 = 0.75;

pub(super) type Cuboid = RectangleShape2D;

pub(super) fn ball(radius: f32) -> Gd<Shape2D> {
    let mut circle = CircleShape2D::new_gd();
    circle.set_radius((radius * pixels_per_metre().min_element() - LEEWAY).max(0.1));
    circle.upcast()
}

pub(super) fn cube(side: f32) -> Gd<Shape2D> {
    let mut square = Cuboid::new_gd();
    square.set_size(to_engine(Vec3::splat(side)));
    square.upcast()
}

pub(super) fn capsule(radius: f32, _height: f32) -> Gd<Shape2D> {
    ball(radius)
}
