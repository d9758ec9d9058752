//! The outline of the shape that a ray has met.

use crate::space::d3::convert::to_core;
use crate::space::d3::transforms::to_affine;
use crate::space::rays::RayHit;
use enemy_ai_core::base::math::at_height;
use enemy_ai_core::world::nav::obstacles::Outline;
use glam::{BVec3, Vec2, Vec3};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyState, ShapeType};
use godot::prelude::*;
use std::f32::consts::TAU;

const CYLINDER_SIDES: u32 = 12;

/// `None` for a shape that may have hollows.
pub(super) fn convex_outline(hit: &RayHit) -> Option<Outline> {
    let server = PhysicsServer3D::singleton();
    let shape = server.body_get_shape(hit.body, hit.shape);
    let body: Transform3D = server.body_get_state(hit.body, BodyState::TRANSFORM).try_to().ok()?;
    let transform = to_affine(body * server.body_get_shape_transform(hit.body, hit.shape));
    let size = |key: &str| {
        server.shape_get_data(shape).try_to::<VarDictionary>().ok()?.get(key)?.try_to::<f32>().ok()
    };
    let (points, radius): (Vec<Vec3>, f32) = match server.shape_get_type(shape) {
        ShapeType::BOX => {
            let half = to_core(server.shape_get_data(shape).try_to().ok()?);
            let corner =
                |bits: u8| Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), half, -half);
            ((0..8).map(corner).collect(), 0.0)
        }
        ShapeType::CONVEX_POLYGON => {
            let points: PackedVector3Array = server.shape_get_data(shape).try_to().ok()?;
            (points.as_slice().iter().copied().map(to_core).collect(), 0.0)
        }
        ShapeType::SPHERE => (vec![Vec3::ZERO], server.shape_get_data(shape).try_to().ok()?),
        ShapeType::CAPSULE => {
            let half = Vec3::Y * (size("height")? * 0.5 - size("radius")?);
            (vec![half, -half], size("radius")?)
        }
        ShapeType::CYLINDER => {
            let (radius, half) = (size("radius")?, size("height")? * 0.5);
            let rim = (0..CYLINDER_SIDES)
                .map(|side| Vec2::from_angle(TAU * side as f32 / CYLINDER_SIDES as f32) * radius);
            (rim.flat_map(|point| [at_height(point, half), at_height(point, -half)]).collect(), 0.0)
        }
        _ => return None,
    };
    let radius = radius * transform.matrix3.x_axis.length();
    let ends = |point: Vec3| [radius, -radius].map(|rise| transform.transform_point3(point) + Vec3::Y * rise);
    Outline::around(&points.into_iter().flat_map(ends).collect::<Vec<_>>(), radius)
}
