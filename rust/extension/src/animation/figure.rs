//! Works out where a clip puts each joint, without playing it.

use super::driver::length;
use super::joint::{Joint, is_transform_track};
use super::property_tracks::{LocalPose, poses_a_node};
use crate::space::d3::to_affine;
use crate::support::convert::to_core;
use enemy_ai_core::animation::undone;
use glam::{Affine3A, Vec3};
use godot::classes::Animation;
use godot::classes::animation::TrackType;
use godot::prelude::*;

const SAMPLES_A_SECOND: f64 = 60.0;
const SAMPLE_COUNTS: (usize, usize) = (16, 150);

pub struct Part {
    pub joint: Joint,
    pub name: String,
    pub parent: Option<usize>,
    pub tracks: Vec<i32>,
    /// These are in the figure's space.
    pub rest: Affine3A,
    pub poses: Vec<Affine3A>,
}

/// The joints that a clip moves, with all that they hang from. A parent comes before its children.
pub struct Figure {
    pub parts: Vec<Part>,
    space: Affine3A,
}

/// Whether a figure follows this track.
pub fn is_posed(clip: &Animation, track: i32) -> bool {
    is_transform_track(clip.track_get_type(track)) || poses_a_node(clip, track)
}

impl Figure {
    /// `space` takes the body's own coordinates to those of the answers.
    pub fn pose(clip: &Animation, root: &Node, body: &Gd<Node3D>, space: Affine3A) -> Self {
        let steps = ((length(clip) * SAMPLES_A_SECOND) as usize).clamp(SAMPLE_COUNTS.0, SAMPLE_COUNTS.1);
        Self::pose_with(&[], steps, clip, root, body, space)
    }

    /// It also has these joints, though the clip may not move them, and one pose more than `steps`.
    pub fn pose_with(
        joints: &[Joint],
        steps: usize,
        clip: &Animation,
        root: &Node,
        body: &Gd<Node3D>,
        space: Affine3A,
    ) -> Self {
        let mut figure = Self { parts: Vec::new(), space };
        joints.iter().for_each(|joint| _ = figure.include(joint.clone(), body));
        for track in (0..clip.get_track_count()).filter(|track| {
            is_posed(clip, *track) && clip.track_is_enabled(*track) && clip.track_get_key_count(*track) > 0
        }) {
            if let Some(part) =
                Joint::of_track(root, clip, track).and_then(|joint| figure.include(joint, body))
            {
                figure.parts[part].tracks.push(track);
            }
        }
        for index in 0..figure.parts.len() {
            let part = &figure.parts[index];
            let rest = to_affine(part.joint.rest());
            let pose = |step: usize| {
                // At its very end a clip that loops is back at its start.
                let time = (length(clip) * step as f64 / steps as f64).min(length(clip) - 1e-4);
                part.parent.map_or(space, |parent| figure.parts[parent].poses[step])
                    * part.local_pose(rest, clip, time)
            };
            figure.parts[index].poses = (0..=steps).map(pose).collect();
        }
        figure
    }

    fn include(&mut self, joint: Joint, body: &Gd<Node3D>) -> Option<usize> {
        if joint == Joint::Node(body.clone()) {
            return None;
        }
        self.parts.iter().position(|part| part.joint == joint).or_else(|| {
            let parent = joint.parent().and_then(|parent| self.include(parent, body));
            let rest = self.rest_of(parent) * to_affine(joint.rest());
            self.parts.push(Part {
                name: joint.name(),
                joint,
                parent,
                tracks: Vec::new(),
                rest,
                poses: Vec::new(),
            });
            Some(self.parts.len() - 1)
        })
    }

    pub fn rest_of(&self, part: Option<usize>) -> Affine3A {
        part.map_or(self.space, |part| self.parts[part].rest)
    }

    /// Those of the chosen parts from which no other one hangs.
    pub fn ends(&self, is_chosen: impl Fn(&Part) -> bool + Copy) -> impl Iterator<Item = &Part> {
        let has_child =
            move |index| self.parts.iter().any(|other| other.parent == Some(index) && is_chosen(other));
        self.parts
            .iter()
            .enumerate()
            .filter(move |(index, part)| is_chosen(part) && !has_child(*index))
            .map(|end| end.1)
    }
}

impl Part {
    fn local_pose(&self, rest: Affine3A, clip: &Animation, time: f64) -> Affine3A {
        if self.tracks.is_empty() {
            return rest;
        }
        let mut pose = LocalPose::new(rest);
        for &track in &self.tracks {
            match clip.track_get_type(track) {
                TrackType::POSITION_3D => {
                    pose.position =
                        to_core(clip.position_track_interpolate(track, time)) * self.joint.motion_scale()
                }
                TrackType::SCALE_3D => pose.scale = to_core(clip.scale_track_interpolate(track, time)),
                TrackType::ROTATION_3D => pose.turn_to(clip.rotation_track_interpolate(track, time)),
                _ => _ = pose.follow(clip, track, time),
            }
        }
        pose.transform()
    }

    /// The path of the point that is here while it rests.
    pub fn carry(&self, point: Vec3) -> Vec<Vec3> {
        let own = undone(self.rest).transform_point3(point);
        self.poses.iter().map(|pose| pose.transform_point3(own)).collect()
    }
}
