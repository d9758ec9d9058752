//! Works out a body's size, and where its middle is, from its collision shapes.

use crate::space::d2::area_parts::AreaParts;
use crate::space::d2::convert::{LOWEST_BODY, metres, pixels_per_metre, to_core, to_ground};
use crate::space::d2::scale::refresh_once_a_frame;
use crate::space::d2::shapes::{self, Rounding};
use crate::space::d2::sprites;
use crate::support::registry::{self, BrainNode};
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::locomotion::{FlyVolume, VolumeShape};
use enemy_ai_core::world::actors::Footprint;
use enemy_ai_core::world::nav::plan::{Piece, PieceKind, Silhouette, Surface};
use glam::{Vec2, Vec3};
use godot::classes::PhysicsBody2D;
use godot::prelude::*;

/// A body that is this many metres from round is taken for a box.
const ODD_SIZE: f32 = 0.3;
/// Turning a body disturbs the last bits of its scale. Sizes are rounded to this fraction of a metre.
const SIZE_STEPS: f32 = 4096.0;

/// The middle of a physics body's shapes, in its own coordinates. Art often has its origin elsewhere, which may then be
/// inside a wall.
pub fn centre(node: &Gd<Node2D>) -> Vector2 {
    let Ok(body) = node.clone().try_cast::<PhysicsBody2D>() else { return Vector2::ZERO };
    let areas = shapes::of(&body.upcast()).into_iter().map(|(shape, place)| place * shape.get_rect());
    areas.reduce(Rect2::merge).filter(|area| area.is_finite()).map_or(Vector2::ZERO, |area| area.center())
}

/// From its middle, in metres. The body need not be in the tree.
fn rim(body: &Gd<Node2D>, is_turned: bool) -> Vec<Vec2> {
    refresh_once_a_frame();
    let (points, centre) = (shapes::outlines_of(body, Rounding::Close).into_iter().flatten(), centre(body));
    let pose = if body.is_inside_tree() { body.get_global_transform() } else { body.get_transform() };
    let pose = if is_turned { pose } else { Transform2D::IDENTITY.scaled(pose.scale().abs()) };
    points
        .map(|point| to_ground(pose.basis_xform(point - centre)))
        .filter(|point| point.is_finite())
        .collect()
}

fn half_size(body: &Gd<Node2D>) -> Option<Vec2> {
    let half = rim(body, false).into_iter().map(Vec2::abs).reduce(Vec2::max)?;
    Some(((half * SIZE_STEPS).round() / SIZE_STEPS).clamp(Vec2::splat(0.05), Vec2::splat(50.0)))
}

/// One that has no shapes is taken for a person.
pub fn measure(body: &Gd<Node2D>) -> Shape {
    measure_collider(body).unwrap_or_default()
}

pub fn measure_collider(body: &Gd<Node2D>) -> Option<Shape> {
    half_size(body).map(Shape::on_screen)
}

/// From its origin to the top of its sprites, in metres.
pub fn top_of(body: &Gd<Node2D>) -> f32 {
    sprites::highest_edge(body).map_or(LOWEST_BODY, |edge| metres(body.get_global_position().y - edge))
}

/// `None` for a body that a circle describes well enough.
pub fn footprint(body: &Gd<Node2D>) -> Option<Footprint> {
    let half = half_size(body)
        .filter(|half| half.max_element() > (half.min_element() + ODD_SIZE).min(ODD_SIZE * 4.0))?;
    let is_round = || shapes::of(&body.clone().cast()).iter().all(|shape| shape.0.is_class("CircleShape2D"));
    let (up, across) =
        (Shape::default().height * 0.5, to_ground(body.get_global_transform().a).normalize_or(Vec2::X));
    (!is_round()).then(|| Footprint::new(Vec3::Y * up, Vec3::new(half.x, up, half.y), across))
}

/// With no body, or one that has no shapes, it is round.
pub fn silhouette(body: Option<Gd<Node2D>>, radius: f32) -> Option<Silhouette> {
    let rotates = |body: &Gd<Node2D>| {
        registry::children::<dyn BrainNode>(body).any(|brain| brain.dyn_bind().rotates_body())
    };
    let own = body.map(|body| match rotates(&body) {
        true => {
            rim(&body, false).into_iter().map(|point| point.length()).reduce(f32::max).map(Silhouette::round)
        }
        false => Some(rim(&body, true)).filter(|rim| !rim.is_empty()).map(Silhouette::around),
    });
    Some(own.flatten().unwrap_or(Silhouette::round(radius)).coarse(1.0 / pixels_per_metre().x))
}

/// The shapes of an area that is in the tree.
pub fn floors_in(area: &Gd<Node2D>) -> Vec<Piece> {
    let (pose, kind) = (area.get_global_transform(), PieceKind::Floor(Surface::OPEN));
    let floor =
        |outline: Vec<Vector2>| Piece::around(outline.into_iter().map(|point| to_ground(pose * point)), kind);
    shapes::outlines_of(area, Rounding::Close).into_iter().filter_map(floor).collect()
}

/// Only the places of its shapes, since nothing flies here that [`floors_in`] does not hold.
pub fn volume(area: &Gd<Node2D>) -> FlyVolume {
    let mut volume = FlyVolume::default();
    AreaParts::under(&area.clone().upcast())
        .read()
        .flatten()
        .for_each(|part| volume.add(VolumeShape::Sphere(0.0), part.centre, part.turn));
    volume
}

/// How far from `from` a line enters the box round one of an area's shapes, in metres.
pub fn ray_entry(area: &Gd<Node2D>, from: Vector2, to: Vector2) -> Option<f32> {
    let entry = |(shape, place): (Gd<godot::classes::Shape2D>, Transform2D)| {
        let place = Some(area.get_global_transform() * place)
            .filter(|it| it.determinant().is_normal())?
            .affine_inverse();
        let extent = shape.get_rect();
        let bounds = enemy_ai_core::base::math::Bounds {
            min: to_core(extent.position) - Vec3::Y,
            max: to_core(extent.end()) + Vec3::Y,
        };
        Some(bounds.entry(to_core(place * from), to_core(place * to))? * to_ground(to - from).length())
    };
    shapes::of(&area.clone().try_cast().ok()?).into_iter().filter_map(entry).reduce(f32::min)
}
