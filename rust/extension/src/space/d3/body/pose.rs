//! Where a node is, and which way it faces.

use super::teleport::arrive;
use crate::space::d3::convert::{to_core, to_engine};
use crate::space::d3::hierarchy::chain_below;
use crate::space::d3::transforms::{to_facing, to_yaw};
use crate::space::held::Tracker;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::yaw_between;
use glam::Vec3;
use godot::prelude::*;

pub fn origin(node: &Gd<Node3D>) -> Vec3 {
    to_core(node.get_global_position())
}

pub fn set_origin(node: &mut Gd<Node3D>, origin: Vec3) {
    node.set_global_position(to_engine(origin));
}

pub fn facing(node: &Gd<Node3D>, uses_model_front: bool) -> f32 {
    to_facing(node.get_global_basis(), uses_model_front)
}

pub fn right(node: &Gd<Node3D>) -> Vec3 {
    to_core(node.get_global_basis().col_a())
}

pub fn height_within(node: Gd<Node3D>, root: &Gd<Node3D>) -> f32 {
    chain_below(node, root).map(|node| node.get_position().y).sum()
}

pub fn pivot(body: &Gd<Node3D>) -> Gd<Node3D> {
    body.clone()
}

/// The size and the position, on the body, of a box that reaches so far ahead.
pub fn reach_box(body: &Gd<Node3D>, shape: &Shape, reach: f32, uses_model_front: bool) -> (Vector3, Vector3) {
    let (scale, ahead) = (body.get_global_basis().get_scale(), if uses_model_front { reach } else { -reach });
    (
        Vector3::new(shape.half_width() * 2.0, shape.height, reach) / scale.abs(),
        Vector3::new(0.0, shape.height * 0.5 - shape.origin_height, ahead * 0.5) / scale,
    )
}

/// Keeps its scale. Unless it `jumps`, physics and interpolation take it to have travelled there.
pub fn put(mut body: Gd<Node3D>, origin: Vec3, yaw: f32, jumps: bool) {
    if !body.is_inside_tree() {
        return;
    }
    let now = body.get_global_transform();
    let turn = yaw - to_yaw(now.basis);
    if !jumps && now.origin == to_engine(origin) && yaw_between(0.0, turn).abs() < 1e-3 {
        return;
    }
    let turned = Basis::from_axis_angle(Vector3::UP, turn) * now.basis;
    let basis = if turned.is_finite() { turned } else { Basis::from_axis_angle(Vector3::UP, yaw) };
    body.set_global_transform(Transform3D::new(basis, to_engine(origin)));
    jumps.then(|| arrive(body));
}

pub fn tracker(node: Gd<Node3D>) -> Box<dyn Tracker> {
    Box::new(node)
}

impl Tracker for Gd<Node3D> {
    fn origin(&self) -> Option<Vec3> {
        // Each use of a handle checks it anew, which a battle notices.
        let node: &Node3D = self;
        node.is_inside_tree().then(|| to_core(node.get_global_position()))
    }
}
