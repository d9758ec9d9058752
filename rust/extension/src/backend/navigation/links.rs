//! Finds the node of a link.

use crate::convert::to_core;
use glam::Vec3;
use godot::classes::NavigationServer3D;
use godot::prelude::*;

/// The node of the link whose ends are nearest to these.
pub fn link_between(map: Rid, from: Vec3, to: Vec3) -> Option<InstanceId> {
    let server = NavigationServer3D::singleton();
    let misfit = |link: &Rid| {
        let [start, end] =
            [server.link_get_start_position(*link), server.link_get_end_position(*link)].map(to_core);
        let reversed = if server.link_is_bidirectional(*link) {
            start.distance(to) + end.distance(from)
        } else {
            f32::MAX
        };
        reversed.min(start.distance(from) + end.distance(to))
    };
    let links = server.get_maps().contains(map).then(|| server.map_get_links(map))?;
    let nearest = links
        .iter_shared()
        .filter(|link| server.link_get_enabled(*link))
        .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))?;
    InstanceId::try_from_i64(server.link_get_owner_id(nearest) as i64)
}
