//! Follows the links of a map, and finds the node of one.

use crate::space::d3::convert::to_core;
use crate::support::convert::lookup;
use crate::support::scene;
use enemy_ai_core::world::nav::mesh::{LinkId, LinkSource, MeshEdit};
use glam::Vec3;
use godot::classes::{NavigationLink3D, NavigationServer3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

struct Link {
    iteration: u32,
    source: LinkSource,
    is_listed: bool,
}

#[derive(Default)]
pub(super) struct Links(FxHashMap<Rid, Link>);

impl Links {
    /// Call once a tick. Each link is asked, since a large map takes seconds to say that one has changed.
    pub fn follow(&mut self, map: Rid, ground_has_moved: bool, edit: &mut MeshEdit) {
        let server = NavigationServer3D::singleton();
        for rid in server.map_get_links(map).iter_shared() {
            let (iteration, known) = (server.link_get_iteration_id(rid), self.0.get(&rid));
            let source = known
                .filter(|known| known.iteration == iteration && !ground_has_moved)
                .map_or_else(|| read(rid), |known| known.source);
            if self
                .0
                .insert(rid, Link { iteration, source, is_listed: true })
                .is_none_or(|old| old.source != source)
            {
                edit.set_link(LinkId(rid.to_u64()), Some(source));
            }
        }
        let gone = self.0.extract_if(|_, link| !std::mem::take(&mut link.is_listed));
        gone.for_each(|(rid, _)| edit.set_link(LinkId(rid.to_u64()), None));
    }
}

fn read(link: Rid) -> LinkSource {
    let server = NavigationServer3D::singleton();
    // The server hears of a move a tick after the node.
    let node = lookup::<NavigationLink3D>(InstanceId::try_from_i64(server.link_get_owner_id(link) as i64));
    let [start, end] = match node.filter(|node| scene::is_in_tree(node) && node.get_rid() == link) {
        Some(node) => [node.get_global_start_position(), node.get_global_end_position()],
        None => [server.link_get_start_position(link), server.link_get_end_position(link)],
    };
    LinkSource {
        start: to_core(start),
        end: to_core(end),
        two_way: server.link_is_bidirectional(link),
        layers: if server.link_get_enabled(link) { server.link_get_navigation_layers(link) } else { 0 },
        travel_cost: server.link_get_travel_cost(link),
        enter_cost: server.link_get_enter_cost(link),
    }
}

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
