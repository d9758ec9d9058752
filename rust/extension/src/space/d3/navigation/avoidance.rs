//! Knows where the game's own avoidance agents are, so that only enemies near one need be shown to them.

use crate::space::d3::convert::to_core;
use glam::Vec3;
use godot::classes::NavigationServer3D;
use godot::prelude::*;

const LISTING_TICKS: u32 = 30;
/// Two who run at each other close less than this between two looks, in metres.
const RANGE: f32 = 20.0;

#[derive(Default)]
pub(super) struct Avoiders {
    places: Vec<Vec3>,
    until_listing: u32,
}

impl Avoiders {
    /// Call once a tick.
    pub fn update(&mut self, map: Rid) {
        self.until_listing = self.until_listing.saturating_sub(1);
        if self.until_listing == 0 {
            let server = NavigationServer3D::singleton();
            // Those that are only shown have no callback.
            let avoids = |agent: &Rid| {
                server.agent_has_avoidance_callback(*agent) && server.agent_get_avoidance_enabled(*agent)
            };
            self.until_listing = LISTING_TICKS;
            self.places.clear();
            let agents = server.map_get_agents(map);
            self.places.extend(
                agents.iter_shared().filter(avoids).map(|agent| to_core(server.agent_get_position(agent))),
            );
        }
    }

    pub fn any_is_near(&self, point: Vec3) -> bool {
        self.places.iter().any(|place| place.distance_squared(point) < RANGE * RANGE)
    }
}
