//! What is shown where a game has chosen no scene of its own.

use super::convert::to_engine;
use enemy_ai_core::base::math::at_height;
use glam::Vec2;
use godot::classes::Line2D;
use godot::prelude::*;
use std::cell::OnceCell;
use std::f32::consts::TAU;

pub(super) const BLAST: &str = "res://addons/enemy_ai/scenes/2d/effects/blast.tscn";
const BOLT_COLOR: Color = Color::from_rgb(1.0, 0.75, 0.3);
const RING_COLOR: Color = Color::from_rgb(1.0, 0.2, 0.15);
/// In metres.
const BOLT_LENGTH: f32 = 0.35;
const RING_RADIUS: f32 = 0.4;
const LINE_WIDTH: f32 = 0.07;
const RING_CORNERS: u8 = 20;

pub(super) fn bolt(_look: &OnceCell<Gd<Resource>>) -> Gd<Line2D> {
    line("Projectile", BOLT_COLOR, [Vec2::NEG_X * BOLT_LENGTH, Vec2::ZERO].into_iter())
}

pub(super) fn ring(_look: &OnceCell<Gd<Resource>>) -> Gd<Line2D> {
    let corner = |index| Vec2::from_angle(TAU * f32::from(index) / f32::from(RING_CORNERS)) * RING_RADIUS;
    let mut ring = line("Telegraph", RING_COLOR, (0..RING_CORNERS).map(corner));
    ring.set_closed(true);
    ring
}

fn line(name: &str, color: Color, points: impl Iterator<Item = Vec2>) -> Gd<Line2D> {
    let mut line = Line2D::new_alloc();
    line.set_name(name);
    line.set_default_color(color);
    line.set_width(super::convert::units(LINE_WIDTH));
    line.set_points(&points.map(|point| to_engine(at_height(point, 0.0))).collect());
    line
}
