//! Works out a body's size, and where its origin is, from what it is made of.

use crate::space::d3::convert::{to_core, to_engine};
use crate::space::d3::hierarchy::chain_below;
use crate::space::d3::transforms::to_affine;
use crate::support::scene;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::{Bounds, flat};
use enemy_ai_core::locomotion::{FlyVolume, VolumeShape};
use enemy_ai_core::world::actors::Footprint;
use enemy_ai_core::world::nav::plan::{Piece, Silhouette};
use glam::{Affine3A, BVec3, Mat3, Vec2, Vec3};
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, CylinderShape3D, MeshInstance3D, Shape3D, SphereShape3D,
};
use godot::prelude::*;

/// A body that is this many metres from round, or from centred, is taken for a box.
const ODD_SIZE: f32 = 0.3;
/// A body is long if its length is this many times its width.
const LONG_RATIO: f32 = 1.25;
const UPRIGHT_COSINE: f32 = 0.7;

/// Collision shapes say it best, then meshes. A bare node is taken for a person standing on it.
/// The body need not be in the tree.
pub fn measure(body: &Gd<Node3D>) -> Shape {
    measure_collider(body).or_else(|| fit(body, mesh_bounds(body))).unwrap_or_default()
}

/// From its origin to the top of its head, in metres.
pub fn top_of(body: &Gd<Node3D>) -> f32 {
    let shape = measure(body);
    shape.height - shape.origin_height
}

/// All bodies walk on the navmesh that the game has baked.
pub fn silhouette(_: Option<Gd<Node3D>>, _: f32) -> Option<Silhouette> {
    None
}

/// A flier is held by its [`volume`].
pub fn floors_in(_: &Gd<Node3D>) -> Vec<Piece> {
    Vec::new()
}

pub fn measure_collider(body: &Gd<Node3D>) -> Option<Shape> {
    fit(body, collision_bounds(body))
}

/// `None` for a body that an upright cylinder round its origin describes well enough.
pub fn footprint(body: &Gd<Node3D>) -> Option<Footprint> {
    let Bounds { min, max } = collision_bounds(body)?;
    let basis = to_affine(body.get_global_transform()).matrix3;
    let half = (max - min) * 0.5 * to_core(body.get_global_basis().get_scale()).abs();
    let (centre, sides) = (basis * min.midpoint(max), flat(half));
    let is_long = sides.max_element() > sides.min_element() + ODD_SIZE;
    let has_corners = || {
        sides.min_element() > ODD_SIZE * 2.0 && shapes(body).all(|(shape, _)| shape.is_class("BoxShape3D"))
    };
    // One that lies on its side takes the room of the box round it.
    let (across, half) = if basis.y_axis.normalize_or_zero().y.abs() > UPRIGHT_COSINE {
        (flat(basis.x_axis.into()).normalize_or(Vec2::X), half)
    } else {
        (Vec2::X, Mat3::from(basis).abs() * (max - min) * 0.5)
    };
    let is_odd = is_long || flat(centre).length() > ODD_SIZE || has_corners();
    (is_odd && (centre + half).is_finite()).then(|| Footprint::new(centre, half, across))
}

/// The shapes of an area that is in the tree. One that is not round counts as the box round it.
pub fn volume(area: &Gd<Node3D>) -> FlyVolume {
    let mut volume = FlyVolume::default();
    for (shape, place) in shapes(area) {
        let (place, extent) =
            (to_affine(area.get_global_transform()) * place, extent_of(shape.clone()).unwrap_or_default());
        let (scale, turn, _) = place.to_scale_rotation_translation();
        let (half, centre) =
            (to_core(extent.size) * scale.abs() * 0.5, place.transform_point3(to_core(extent.center())));
        let kind = match () {
            _ if shape.is_class("SphereShape3D") => VolumeShape::Sphere(half.x),
            _ if shape.is_class("CylinderShape3D") || shape.is_class("CapsuleShape3D") => {
                VolumeShape::Cylinder(half.x, half.y)
            }
            _ => VolumeShape::Box(half),
        };
        if (half + centre).is_finite() && turn.is_finite() {
            volume.add(kind, centre, turn.normalize());
        }
    }
    volume
}

/// How far from `from` a line enters the box round one of an area's shapes.
pub fn ray_entry(area: &Gd<Node3D>, from: Vector3, to: Vector3) -> Option<f32> {
    let entry = |(shape, place): (Gd<Shape3D>, Affine3A)| {
        let place = to_affine(area.get_global_transform()) * place;
        let local = |point: Vector3| to_engine(place.inverse().transform_point3(to_core(point))).to_variant();
        let point = extent_of(shape)?.to_variant().call("intersects_segment", &[local(from), local(to)]);
        Some(place.transform_point3(to_core(point.try_to().ok()?)).distance(to_core(from)))
    };
    shapes(area).filter_map(entry).reduce(f32::min)
}

/// Turning a body disturbs the last bits of its scale, and its size must not depend on the way that it faces.
fn without_noise(scale: f32) -> f32 {
    const NOISE: u32 = 0xff;
    f32::from_bits((scale.to_bits() + NOISE / 2) & !NOISE)
}

fn fit(body: &Gd<Node3D>, bounds: Option<Bounds>) -> Option<Shape> {
    let scale =
        to_core(if body.is_inside_tree() { body.get_global_basis().get_scale() } else { body.get_scale() })
            .abs()
            .map(without_noise);
    let shape = bounds.map(|Bounds { min, max }| {
        let size = (max - min) * scale;
        let [radius, inner_radius] =
            [size.x.max(size.z), size.x.min(size.z)].map(|side| (side * 0.5).clamp(0.05, 50.0));
        Shape {
            radius,
            inner_radius,
            overhang: if size.z > size.x * LONG_RATIO { radius - inner_radius } else { 0.0 },
            height: size.y.max(0.1),
            origin_height: -min.y * scale.y,
            ..Shape::default()
        }
    });
    shape.filter(|shape| (shape.height + shape.origin_height + shape.radius).is_finite())
}

/// Those that are enabled, each with its place on the body.
fn shapes(body: &Gd<Node3D>) -> impl Iterator<Item = (Gd<Shape3D>, Affine3A)> {
    body.clone().try_cast::<CollisionObject3D>().into_iter().flat_map(|object| {
        let owners = object.get_shape_owners();
        let count = owners.len();
        let of_owner = move |index: usize| {
            let (object, owner) = (object.clone(), owners[index] as u32);
            let count = if object.is_shape_owner_disabled(owner) {
                0
            } else {
                object.shape_owner_get_shape_count(owner)
            };
            let transform = to_affine(object.shape_owner_get_transform(owner));
            (0..count).filter_map(move |index| Some((object.shape_owner_get_shape(owner, index)?, transform)))
        };
        (0..count).flat_map(of_owner)
    })
}

fn collision_bounds(body: &Gd<Node3D>) -> Option<Bounds> {
    shapes(body)
        .filter_map(|(shape, place)| Some(transformed(extent_of(shape)?, place)))
        .reduce(Bounds::union)
}

pub fn extent_of(shape: Gd<Shape3D>) -> Option<Aabb> {
    let upright = |radius: f32, height: f32| Vector3::new(radius * 2.0, height, radius * 2.0);
    let size = match_class! { shape,
        capsule @ CapsuleShape3D => upright(capsule.get_radius(), capsule.get_height()),
        cylinder @ CylinderShape3D => upright(cylinder.get_radius(), cylinder.get_height()),
        sphere @ SphereShape3D => upright(sphere.get_radius(), sphere.get_radius() * 2.0),
        cuboid @ BoxShape3D => cuboid.get_size(),
        mut other => return Some(other.get_debug_mesh()?.get_aabb()),
    };
    Some(Aabb::new(size * -0.5, size))
}

fn mesh_bounds(body: &Gd<Node3D>) -> Option<Bounds> {
    let meshes = scene::descendants::<MeshInstance3D>(body).into_iter().chain(body.clone().try_cast().ok());
    let placed = meshes.filter(|mesh| mesh.get_mesh().is_some()).map(|mesh| {
        let transform = chain_below(mesh.clone().upcast(), body)
            .fold(Transform3D::IDENTITY, |below, node| node.get_transform() * below);
        transformed(mesh.get_aabb(), to_affine(transform))
    });
    placed.reduce(Bounds::union)
}

fn transformed(extent: Aabb, transform: Affine3A) -> Bounds {
    let corner = |bits: u8| {
        Vec3::select(
            BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0),
            to_core(extent.end()),
            to_core(extent.position),
        )
    };
    Bounds::around((0..8).map(|bits| transform.transform_point3(corner(bits))))
}
