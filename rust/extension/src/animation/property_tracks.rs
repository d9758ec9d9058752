//! Tracks that move a node through its properties, as the inspector's key button makes them.

use crate::support::convert::to_core;
use glam::{Affine3A, EulerRot, Quat, Vec3};
use godot::classes::Animation;
use godot::classes::animation::TrackType;
use godot::prelude::*;

const PROPERTIES: [&str; 7] =
    ["position", "rotation", "rotation_degrees", "quaternion", "scale", "transform", "visible"];

/// A joint's pose in the form that its tracks set it in.
pub struct LocalPose {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// The engine's angles, once a track has set one.
    angles: Option<Vec3>,
    is_hidden: bool,
}

pub fn poses_a_node(clip: &Animation, track: i32) -> bool {
    let path = clip.track_get_path(track);
    matches!(clip.track_get_type(track), TrackType::VALUE | TrackType::BEZIER)
        && path.get_subname_count() > 0
        && PROPERTIES.iter().any(|property| path.get_subname(0) == *property)
}

impl LocalPose {
    pub fn new(rest: Affine3A) -> Self {
        let has_size = rest.matrix3.determinant().is_normal();
        let (scale, rotation, position) = if has_size {
            rest.to_scale_rotation_translation()
        } else {
            (Vec3::ZERO, Quat::IDENTITY, rest.translation.into())
        };
        Self { position, rotation, scale, angles: None, is_hidden: false }
    }

    /// For a track that [`poses_a_node`].
    pub fn follow(&mut self, clip: &Animation, track: i32, time: f64) -> Option<()> {
        let value = match clip.track_get_type(track) {
            TrackType::BEZIER => clip.bezier_track_interpolate(track, time).to_variant(),
            _ => clip.value_track_interpolate(track, time),
        };
        let path = clip.track_get_path(track);
        let axis =
            (path.get_subname_count() > 1).then(|| "xyz".find(&path.get_subname(1).to_string())).flatten();
        let set = |vector: &mut Vec3, unit: f32| {
            match axis {
                Some(axis) => vector[axis] = value.try_to_relaxed::<f32>().ok()? * unit,
                None => *vector = to_core(value.try_to().ok()?) * unit,
            }
            Some(())
        };
        match path.get_subname(0).to_string().as_str() {
            "position" => set(&mut self.position, 1.0)?,
            "scale" => set(&mut self.scale, 1.0)?,
            "visible" => self.is_hidden = !value.booleanize(),
            "quaternion" => self.turn_to(value.try_to().ok()?),
            "transform" => *self = Self::new(crate::space::d3::to_affine(value.try_to().ok()?)),
            name => {
                let (y, x, z) = self.rotation.to_euler(EulerRot::YXZ);
                let angles = self.angles.get_or_insert(Vec3::new(x, y, z));
                set(angles, if name == "rotation" { 1.0 } else { 1_f32.to_radians() })?;
                self.rotation = Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
            }
        }
        Some(())
    }

    pub fn turn_to(&mut self, turn: Quaternion) {
        self.rotation = Quat::from_xyzw(turn.x, turn.y, turn.z, turn.w);
    }

    /// What is hidden has no size.
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            self.scale * f32::from(!self.is_hidden),
            self.rotation,
            self.position,
        )
    }
}
