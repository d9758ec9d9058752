//! A tree's blend space, 1D or 2D.

use glam::Vec2;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendSpace1D, AnimationNodeBlendSpace2D,
};
use godot::prelude::*;

#[derive(Clone)]
pub struct BlendSpace {
    pub parameter: StringName,
    /// The move that shows it.
    pub index: usize,
    /// Each clip, with its position. A 1D space lies along Y.
    pub points: Vec<(StringName, Vec2)>,
    pub is_planar: bool,
}

fn clip_name(node: Option<Gd<impl Inherits<AnimationNode>>>) -> Option<StringName> {
    Some(node?.upcast::<AnimationNode>().try_cast::<AnimationNodeAnimation>().ok()?.get_animation())
}

impl BlendSpace {
    pub fn read(node: &Gd<AnimationNode>, parameter: StringName, index: usize) -> Option<Self> {
        let (points, is_planar): (Vec<_>, _) = match_class! { node.clone(),
            line @ AnimationNodeBlendSpace1D => {
                let point = |at| (clip_name(line.get_blend_point_node(at)), Vec2::Y * line.get_blend_point_position(at));
                ((0..line.get_blend_point_count()).map(point).collect(), false)
            },
            plane @ AnimationNodeBlendSpace2D => {
                let point = |at| (clip_name(plane.get_blend_point_node(at)), plane.get_blend_point_position(at).to_array().into());
                ((0..plane.get_blend_point_count()).map(point).collect(), true)
            },
            _ => return None,
        };
        let points = points.into_iter().map(|(clip, at)| (clip.unwrap_or_default(), at)).collect();
        Some(Self { parameter, index, points, is_planar })
    }

    pub fn clips(&self) -> Vec<StringName> {
        self.points.iter().map(|point| point.0.clone()).collect()
    }

    /// Users copy the path from the inspector, or name only the node.
    pub fn is_called(&self, path: &StringName) -> bool {
        let bare = |path: &StringName| {
            path.to_string()
                .trim_start_matches("parameters/")
                .trim_end_matches("blend_position")
                .trim_matches('/')
                .to_owned()
        };
        bare(path) == bare(&self.parameter)
    }

    pub fn value(&self, at: Vec2) -> Variant {
        if self.is_planar { Vector2::new(at.x, at.y).to_variant() } else { at.y.to_variant() }
    }
}
