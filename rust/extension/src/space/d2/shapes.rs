//! Reads collision shapes as convex outlines.

use godot::classes::{
    CapsuleShape2D, CircleShape2D, CollisionObject2D, ConcavePolygonShape2D, ConvexPolygonShape2D,
    RectangleShape2D, SegmentShape2D, Shape2D, WorldBoundaryShape2D,
};
use godot::prelude::*;
use std::f32::consts::{PI, TAU};

/// A world boundary is taken to reach this many pixels along itself, and this many behind.
const BOUNDARY_SIZE: (f32, f32) = (1e5, 1e4);

#[derive(Clone, Copy)]
pub(super) enum Rounding {
    /// Many corners on the curve, for measuring.
    Close,
    /// An octagon round it, which keeps a navmesh small.
    Outside,
}

/// Those that are enabled, each with its place on the object, and whether it is one-way.
pub(super) fn listed(object: &Gd<CollisionObject2D>) -> Vec<(Gd<Shape2D>, Transform2D, bool)> {
    let mut shapes = Vec::new();
    for owner in object.get_shape_owners().as_slice().iter().map(|owner| *owner as u32) {
        let count =
            if object.is_shape_owner_disabled(owner) { 0 } else { object.shape_owner_get_shape_count(owner) };
        let (place, is_one_way) =
            (object.shape_owner_get_transform(owner), object.is_shape_owner_one_way_collision_enabled(owner));
        shapes.extend(
            (0..count)
                .filter_map(|index| Some((object.shape_owner_get_shape(owner, index)?, place, is_one_way))),
        );
    }
    shapes
}

/// As [`listed`], one-way or not.
pub(super) fn of(object: &Gd<CollisionObject2D>) -> Vec<(Gd<Shape2D>, Transform2D)> {
    listed(object).into_iter().map(|(shape, place, _)| (shape, place)).collect()
}

pub(super) fn outlines(shape: Gd<Shape2D>, rounding: Rounding) -> Vec<Vec<Vector2>> {
    let rim = |radius: f32| -> Vec<_> {
        let (count, turn, radius) = match rounding {
            Rounding::Close => (24_u8, 0.0, radius),
            Rounding::Outside => (8, 0.5, radius / (PI / 8.0).cos()),
        };
        (0..count)
            .map(|corner| Vector2::from_angle((f32::from(corner) + turn) * TAU / f32::from(count)) * radius)
            .collect()
    };
    match_class! { shape,
        rectangle @ RectangleShape2D => {
            let signs = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
            vec![signs.map(|(x, y)| rectangle.get_size() * Vector2::new(x, y)).into()]
        },
        circle @ CircleShape2D => vec![rim(circle.get_radius())],
        capsule @ CapsuleShape2D => {
            let end = Vector2::DOWN * (capsule.get_height() * 0.5 - capsule.get_radius());
            vec![rim(capsule.get_radius()).into_iter().flat_map(|point| [point + end, point - end]).collect()]
        },
        convex @ ConvexPolygonShape2D => vec![convex.get_points().to_vec()],
        segments @ ConcavePolygonShape2D => segments.get_segments().as_slice().chunks(2).map(Vec::from).collect(),
        segment @ SegmentShape2D => vec![vec![segment.get_a(), segment.get_b()]],
        boundary @ WorldBoundaryShape2D => {
            let normal = boundary.get_normal().normalized_or_zero();
            let (middle, along) = (normal * boundary.get_distance(), normal.orthogonal() * BOUNDARY_SIZE.0);
            vec![[middle, middle - normal * BOUNDARY_SIZE.1].into_iter().flat_map(|at| [at + along, at - along]).collect()]
        },
        _ => Vec::new(),
    }
}

/// Those of all shapes of a node, in its own coordinates. There are none unless it is a collision object.
pub(super) fn outlines_of(node: &Gd<Node2D>, rounding: Rounding) -> Vec<Vec<Vector2>> {
    let shapes = node.clone().try_cast().map(|object| of(&object)).unwrap_or_default();
    let placed = |(shape, place): (Gd<Shape2D>, Transform2D)| {
        outlines(shape, rounding)
            .into_iter()
            .map(move |outline| outline.into_iter().map(|point| place * point).collect())
    };
    shapes.into_iter().flat_map(placed).collect()
}

/// `None` if there are none, or one is not finite.
pub(super) fn bounds(points: impl IntoIterator<Item = Vector2>) -> Option<Rect2> {
    points
        .into_iter()
        .map(|point| Rect2::new(point, Vector2::ZERO))
        .reduce(Rect2::merge)
        .filter(|it| it.is_finite())
}
