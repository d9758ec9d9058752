//! Reads and writes a `NavigationAgent3D`.

use super::agent_settings::ignored_settings;
use super::links::link_between;
use crate::space::d3::convert::{metres, to_core, to_engine, units};
use crate::space::navigation_agent::NavigationAgent;
use crate::support::convert::lookup;
use enemy_ai_core::base::body::Shape;
use enemy_ai_core::base::math::at_height;
use glam::{Vec2, Vec3};
use godot::classes::navigation_path_query_parameters_3d::PathMetadataFlags;
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::classes::node::ProcessMode;
use godot::classes::{NavigationAgent3D, NavigationLink3D, NavigationServer3D};
use godot::prelude::*;

const DEFAULT_TARGET_DISTANCE: f32 = 1.0;
// 2D: const DEFAULT_TARGET_DISTANCE: f32 = 10.0;

pub struct Agent3D(pub Gd<NavigationAgent3D>);

impl Agent3D {
    pub fn fitting(shape: &Shape) -> Self {
        let mut node = NavigationAgent3D::new_alloc();
        node.set_name("NavigationAgent3D");
        node.set_radius(units(shape.half_width()));
        #[cfg(d3)]
        node.set_height(shape.height);
        // It only holds settings, and a thousand idle ones would cost half a millisecond.
        node.set_process_mode(ProcessMode::DISABLED);
        Self(node)
    }
}

impl NavigationAgent for Agent3D {
    fn node(&self) -> Gd<Node> {
        self.0.clone().upcast()
    }

    fn map(&self) -> Rid {
        self.0.get_navigation_map()
    }

    fn layers(&self) -> u32 {
        self.0.get_navigation_layers()
    }

    fn avoids(&self) -> bool {
        self.0.get_avoidance_enabled()
    }

    fn avoidance_mask(&self) -> u32 {
        self.0.get_avoidance_mask()
    }

    fn wants_drawing(&self) -> bool {
        self.0.get_debug_enabled()
    }

    fn waypoint_distance(&self) -> f32 {
        metres(self.0.get_path_desired_distance())
    }

    fn target_distance(&self) -> f32 {
        metres(self.0.get_target_desired_distance())
    }

    fn has_own_target_distance(&self) -> bool {
        self.0.get_target_desired_distance() != DEFAULT_TARGET_DISTANCE
    }

    fn target(&self) -> Vec3 {
        to_core(self.0.get_target_position())
    }

    fn set_target(&mut self, at: Vec3) {
        self.0.set_target_position(to_engine(at));
    }

    fn ignored_settings(&self) -> Option<String> {
        ignored_settings(&self.0)
    }

    fn show_motion(&self, origin: Vec3, velocity: Vec2) {
        let (mut server, agent) = (NavigationServer3D::singleton(), self.0.get_rid());
        server.agent_set_position(agent, to_engine(origin));
        server.agent_set_velocity(agent, to_engine(at_height(velocity, 0.0)));
    }

    fn set_avoidance(&self, origin: Vec3, is_enabled: bool, mask: u32) {
        let (mut server, agent) = (NavigationServer3D::singleton(), self.0.get_rid());
        server.agent_set_position(agent, to_engine(origin));
        server.agent_set_avoidance_enabled(agent, is_enabled);
        server.agent_set_avoidance_mask(agent, mask);
    }

    fn waypoint_details(&self, at: Vec3) -> VarDictionary {
        let (server, map) = (NavigationServer3D::singleton(), self.map());
        let region = (server.map_get_iteration_id(map) > 0)
            .then(|| server.map_get_closest_point_owner(map, to_engine(at)));
        let region = region.filter(Rid::is_valid);
        let owner =
            region.and_then(|region| InstanceId::try_from_i64(server.region_get_owner_id(region) as i64));
        details(&self.0, at, PathSegmentType::REGION, region.unwrap_or(Rid::Invalid), owner)
    }

    fn link_details(&self, from: Vec3, to: Vec3) -> VarDictionary {
        let link = link_between(self.map(), from, to);
        let rid = lookup::<NavigationLink3D>(link).map_or(Rid::Invalid, |link| link.get_rid());
        let mut details = details(&self.0, from, PathSegmentType::LINK, rid, link);
        details.set("link_entry_position", to_engine(from));
        details.set("link_exit_position", to_engine(to));
        details
    }
}

fn details(
    node: &NavigationAgent3D,
    at: Vec3,
    kind: PathSegmentType,
    rid: Rid,
    owner: Option<InstanceId>,
) -> VarDictionary {
    let mut details = VarDictionary::new();
    details.set("position", to_engine(at));
    let optional = [
        (PathMetadataFlags::TYPES, "type", kind.ord().to_variant()),
        (PathMetadataFlags::RIDS, "rid", rid.to_variant()),
        (PathMetadataFlags::OWNERS, "owner", lookup::<Object>(owner).to_variant()),
    ];
    for (_, key, value) in optional.iter().filter(|entry| node.get_path_metadata_flags().is_set(entry.0)) {
        details.set(*key, value);
    }
    details
}
