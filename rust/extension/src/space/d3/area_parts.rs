//! Reads the shapes of an area in every tick, since games animate them.

use super::body::extent_of;
use super::convert::to_core;
use super::transforms::to_affine;
use crate::support::convert::is_in_bounds;
use crate::support::scene;
use enemy_ai_core::rules::damage::{AreaPart, AreaShape};
use glam::Vec3;
use godot::classes::{BoxShape3D, CapsuleShape3D, CollisionShape3D, CylinderShape3D, Shape3D, SphereShape3D};
use godot::prelude::*;

/// A shape, as its own class. Finding that out costs more than reading it.
enum Known {
    Sphere(Gd<SphereShape3D>),
    Capsule(Gd<CapsuleShape3D>),
    Cylinder(Gd<CylinderShape3D>),
    Box(Gd<BoxShape3D>),
    /// It counts as the box round it.
    Other(Gd<Shape3D>),
}

impl Known {
    fn of(shape: Gd<Shape3D>) -> Self {
        match_class! { shape,
            sphere @ SphereShape3D => Self::Sphere(sphere),
            capsule @ CapsuleShape3D => Self::Capsule(capsule),
            cylinder @ CylinderShape3D => Self::Cylinder(cylinder),
            cuboid @ BoxShape3D => Self::Box(cuboid),
            other => Self::Other(other),
        }
    }

    /// With its own centre.
    fn read(&self, scale: Vec3) -> Option<(AreaShape, Vec3)> {
        let shape = match self {
            Self::Sphere(it) => AreaShape::Capsule(it.get_radius() * scale.x, 0.0),
            Self::Capsule(it) => AreaShape::Capsule(
                it.get_radius() * scale.x,
                (it.get_height() * 0.5 - it.get_radius()) * scale.y,
            ),
            Self::Cylinder(it) => {
                AreaShape::Cylinder(it.get_radius() * scale.x, it.get_height() * 0.5 * scale.y)
            }
            Self::Box(it) => AreaShape::Box(to_core(it.get_size()) * 0.5 * scale),
            Self::Other(it) => {
                let extent = extent_of(it.clone())?;
                return Some((AreaShape::Box(to_core(extent.size) * 0.5 * scale), to_core(extent.center())));
            }
        };
        Some((shape, Vec3::ZERO))
    }
}

/// The shape that a node had in the last tick.
type LastShape = Option<(InstanceId, Known)>;

#[derive(Default)]
pub struct AreaParts(Vec<(Gd<CollisionShape3D>, LastShape)>);

impl AreaParts {
    pub fn under(area: &Node) -> Self {
        Self(scene::children(area).map(|node| (node, None)).collect())
    }

    pub fn has_any(area: &Node) -> bool {
        scene::children::<CollisionShape3D>(area).any(|node| node.get_shape().is_some())
    }

    /// One for each `CollisionShape3D`, which is `None` while that is off.
    pub fn read(&mut self) -> impl Iterator<Item = Option<AreaPart>> {
        self.0.iter_mut().map(|(node, known)| {
            let shape = (node.is_instance_valid() && node.is_inside_tree() && !node.is_disabled())
                .then(|| node.get_shape())??;
            known.take_if(|known| known.0 != shape.instance_id());
            let (_, known) = known.get_or_insert_with(|| (shape.instance_id(), Known::of(shape)));
            let place = Some(to_affine(node.get_global_transform()))
                .filter(|it| it.is_finite() && it.matrix3.determinant() != 0.0)?;
            let (scale, turn, _) = place.to_scale_rotation_translation();
            let (shape, centre) = known.read(scale.abs())?;
            let part = AreaPart { shape, centre: place.transform_point3(centre), turn: turn.normalize() };
            (is_in_bounds(part.centre) && part.is_sound()).then_some(part)
        })
    }
}
