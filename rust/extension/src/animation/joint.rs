//! What a track moves: a bone, or a node.

use godot::classes::animation::TrackType;
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

#[derive(Clone, PartialEq)]
pub enum Joint {
    Bone(Gd<Skeleton3D>, i32),
    Node(Gd<Node3D>),
}

pub fn is_transform_track(kind: TrackType) -> bool {
    matches!(kind, TrackType::POSITION_3D | TrackType::ROTATION_3D | TrackType::SCALE_3D)
}

impl Joint {
    pub fn of_track(root: &Node, clip: &Animation, track: i32) -> Option<Self> {
        let path = clip.track_get_path(track);
        let node = root.get_node_or_null(&path)?.try_cast::<Node3D>().ok()?;
        if path.get_subname_count() == 0 || !is_transform_track(clip.track_get_type(track)) {
            return Some(Self::Node(node));
        }
        let skeleton = node.try_cast::<Skeleton3D>().ok()?;
        let bone = skeleton.find_bone(&GString::from(&path.get_concatenated_subnames()));
        (bone >= 0).then_some(Self::Bone(skeleton, bone))
    }

    pub fn is_valid(&self) -> bool {
        match self {
            Self::Bone(skeleton, bone) => skeleton.is_instance_valid() && *bone < skeleton.get_bone_count(),
            Self::Node(node) => node.is_instance_valid(),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Bone(skeleton, bone) => skeleton.get_bone_name(*bone).to_string(),
            Self::Node(node) => node.get_name().to_string(),
        }
    }

    pub fn parent(&self) -> Option<Self> {
        match self {
            Self::Bone(skeleton, bone) => Some(match skeleton.get_bone_parent(*bone) {
                ..0 => Self::Node(skeleton.clone().upcast()),
                parent => Self::Bone(skeleton.clone(), parent),
            }),
            Self::Node(node) => Some(Self::Node(node.get_parent()?.try_cast().ok()?)),
        }
    }

    pub fn rest(&self) -> Transform3D {
        match self {
            Self::Bone(skeleton, bone) => skeleton.get_bone_rest(*bone),
            Self::Node(node) => node.get_transform(),
        }
    }

    /// What the keys of a position track are multiplied by.
    pub fn motion_scale(&self) -> f32 {
        if let Self::Bone(skeleton, _) = self { skeleton.get_motion_scale() } else { 1.0 }
    }

    pub fn position(&self) -> Vector3 {
        match self {
            Self::Bone(skeleton, bone) => skeleton.get_bone_pose_position(*bone),
            Self::Node(node) => node.get_position(),
        }
    }

    pub fn set_position(&mut self, to: Vector3) {
        match self {
            Self::Bone(skeleton, bone) => skeleton.set_bone_pose_position(*bone, to),
            Self::Node(node) => node.set_position(to),
        }
    }

    /// Poses it as one track has it at a time.
    pub fn show(&mut self, clip: &Animation, track: i32, time: f64) {
        match (clip.track_get_type(track), &mut *self) {
            (TrackType::POSITION_3D, _) => {
                self.set_position(clip.position_track_interpolate(track, time) * self.motion_scale())
            }
            (TrackType::ROTATION_3D, Self::Bone(skeleton, bone)) => {
                skeleton.set_bone_pose_rotation(*bone, clip.rotation_track_interpolate(track, time))
            }
            (TrackType::ROTATION_3D, Self::Node(node)) => {
                node.set_quaternion(clip.rotation_track_interpolate(track, time))
            }
            (TrackType::VALUE, Self::Node(node)) => {
                let property = NodePath::from(&clip.track_get_path(track).get_concatenated_subnames());
                node.set_indexed(&property, &clip.value_track_interpolate(track, time))
            }
            _ => {}
        }
    }
}
