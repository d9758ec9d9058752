//! Where a world is seen from.

use super::convert::{to_core, to_engine};
use super::viewports::viewports_on;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::prelude::*;

pub fn cameras_on(node: &Node3D) -> impl Iterator<Item = Gd<Camera3D>> + use<> {
    viewports_on(node).filter_map(|viewport| viewport.get_camera_3d())
}

/// That of the node's own viewport.
pub fn viewpoint(node: &Node) -> Option<Vec3> {
    Some(to_core(node.get_viewport()?.get_camera_3d()?.get_global_position()))
}

pub(super) fn is_on_screen(node: &Node, point: Vec3) -> Option<bool> {
    Some(node.get_viewport()?.get_camera_3d()?.is_position_in_frustum(to_engine(point)))
}

/// Where those cameras are.
pub fn viewpoints_on(node: &Node3D) -> Vec<Vec3> {
    cameras_on(node).map(|camera| to_core(camera.get_global_position())).collect()
}
