//! The viewports that show a world. In split screen several share it.

use godot::classes::Viewport;
use godot::prelude::*;

/// The engine puts every viewport into this group.
const VIEWPORTS: &str = "_viewports";

/// Those that show the world that this node is in.
pub fn viewports_on(node: &Node3D) -> impl Iterator<Item = Gd<Viewport>> + use<> {
    let (world, all) = (node.get_world_3d(), node.get_tree().get_nodes_in_group(VIEWPORTS));
    let viewports = (0..all.len()).filter_map(move |index| all.at(index).try_cast::<Viewport>().ok());
    viewports.filter(move |viewport| viewport.find_world_3d() == world)
}
