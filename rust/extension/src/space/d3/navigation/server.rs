//! Routes from the navigation server, for maps whose polygons cannot be read.

use crate::space::d3::convert::{to_core, to_engine};
use enemy_ai_core::world::nav::PathServer;
use enemy_ai_core::world::nav::path::{Path, Waypoint};
use glam::Vec3;
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::classes::{NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationServer3D};
use godot::prelude::*;

pub struct Server {
    map: Rid,
    query: Gd<NavigationPathQueryParameters3D>,
    result: Gd<NavigationPathQueryResult3D>,
}

impl Server {
    pub fn new(map: Rid) -> Self {
        let mut query = NavigationPathQueryParameters3D::new_gd();
        query.set_map(map);
        // The default cap would turn a long detour into a walk into a wall.
        query.set_path_search_max_polygons(0);
        Self { map, query, result: NavigationPathQueryResult3D::new_gd() }
    }
}

impl PathServer for Server {
    fn closest_point(&self, to: Vec3) -> Option<Vec3> {
        // An empty map answers with the world's origin.
        let point = NavigationServer3D::singleton().map_get_closest_point(self.map, to_engine(to));
        (point != Vector3::ZERO).then(|| to_core(point))
    }

    fn find_route(&self, from: Vec3, to: Vec3, layers: u32, route: &mut Path) {
        let mut query = self.query.clone();
        query.set_start_position(to_engine(from));
        query.set_target_position(to_engine(to));
        query.set_navigation_layers(layers);
        NavigationServer3D::singleton().query_path(&query, &self.result);
        let (points, kinds) = (self.result.get_path(), self.result.get_path_types());
        for (index, point) in points.as_slice().iter().enumerate().skip(1) {
            // A point carries the kind of the stretch that starts at it.
            let by_link = kinds.get(index - 1) == Some(PathSegmentType::LINK.ord());
            route.push(Waypoint::off_mesh(to_core(*point), by_link));
        }
    }
}
