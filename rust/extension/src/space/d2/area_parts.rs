//! Reads the shapes of an area in every tick, since games animate them.

use super::convert::{to_aim, to_core};
use super::shapes;
use crate::support::convert::is_in_bounds;
use enemy_ai_core::rules::damage::{AreaPart, AreaShape};
use glam::{Quat, Vec3};
use godot::classes::{CapsuleShape2D, CircleShape2D, CollisionObject2D, Shape2D};
use godot::prelude::*;

/// Half of the height that a shape is given, in metres.
const HALF_HEIGHT: f32 = 2.0;

pub struct AreaParts(Option<Gd<CollisionObject2D>>);

impl AreaParts {
    pub fn under(area: &Gd<Node>) -> Self {
        Self(area.clone().try_cast().ok())
    }

    /// A shape that is off for now counts.
    pub fn has_any(area: &Gd<Node>) -> bool {
        let has_shapes = |area: Gd<CollisionObject2D>| {
            area.get_shape_owners()
                .as_slice()
                .iter()
                .any(|owner| area.shape_owner_get_shape_count(*owner as u32) > 0)
        };
        Self::under(area).0.is_some_and(has_shapes)
    }

    /// One for each shape, which is `None` while that is off.
    pub fn read(&mut self) -> impl Iterator<Item = Option<AreaPart>> {
        self.0.iter().filter(|area| area.is_instance_valid()).flat_map(|area| {
            let (owners, pose) = (area.get_shape_owners(), area.get_global_transform());
            (0..owners.len()).map(move |index| owners[index] as u32).flat_map(move |owner| {
                let place = (!area.is_shape_owner_disabled(owner))
                    .then(|| pose * area.shape_owner_get_transform(owner));
                let read = move |index| part_of(area.shape_owner_get_shape(owner, index)?, place?);
                (0..area.shape_owner_get_shape_count(owner)).map(read)
            })
        })
    }
}

/// One that is neither a circle nor a capsule counts as the box round it.
fn part_of(shape: Gd<Shape2D>, place: Transform2D) -> Option<AreaPart> {
    let [(across, width), (along, length)] =
        [place.a, place.b].map(|axis| to_core(axis).normalize_and_length());
    (width * length).is_normal().then_some(())?;
    let (shape, centre, turn) = match_class! { shape,
        circle @ CircleShape2D => {
            (AreaShape::Cylinder(circle.get_radius() * (width * length).sqrt(), HALF_HEIGHT), place.origin, Quat::IDENTITY)
        },
        capsule @ CapsuleShape2D => {
            let line = (capsule.get_height() * 0.5 - capsule.get_radius()) * length;
            (AreaShape::Capsule(capsule.get_radius() * width, line), place.origin, Quat::from_rotation_arc(Vec3::Y, along))
        },
        other => {
            let extent = shapes::bounds(shapes::outlines(other, shapes::Rounding::Outside).into_iter().flatten())?;
            let half = Vec3::new(extent.size.x * width * 0.5, HALF_HEIGHT, extent.size.y * length * 0.5);
            (AreaShape::Box(half), place * extent.center(), Quat::from_rotation_y((-across.z).atan2(across.x)))
        },
    };
    let part = AreaPart { shape, centre: to_aim(centre), turn };
    (is_in_bounds(part.centre) && part.is_sound()).then_some(part)
}
