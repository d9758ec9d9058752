//! What is inside a shape.

use super::convert::to_engine;
use super::probes::{self, Cuboid};
use enemy_ai_core::base::math::Bounds;
use glam::Vec3;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

type Query = Gd<PhysicsShapeQueryParameters3D>;

/// The queries are kept from one question to the next, since most are about the same size.
#[derive(Default)]
pub(super) struct Overlaps {
    capsule: Option<([f32; 2], Query)>,
    cuboid: Option<(Gd<Cuboid>, Query)>,
}

impl Overlaps {
    pub fn capsule(
        &mut self,
        state: &mut PhysicsDirectSpaceState3D,
        centre: Vec3,
        radius: f32,
        height: f32,
    ) -> bool {
        self.capsule.take_if(|known| known.0 != [radius, height]);
        let (_, query) = self.capsule.get_or_insert_with(|| {
            let mut query = PhysicsShapeQueryParameters3D::new_gd();
            query.set_shape(&probes::capsule(radius, height));
            ([radius, height], query)
        });
        query.set_transform(Transform3D::IDENTITY.translated(to_engine(centre)));
        !intersect(state, query, 1).is_empty()
    }

    pub fn bodies_within(
        &mut self,
        state: &mut PhysicsDirectSpaceState3D,
        Bounds { min, max }: Bounds,
        mask: u32,
        expected: usize,
        found: &mut Vec<InstanceId>,
    ) {
        let (volume, query) = self.cuboid.get_or_insert_with(|| {
            let (mut query, volume) = (PhysicsShapeQueryParameters3D::new_gd(), Cuboid::new_gd());
            query.set_shape(&volume);
            (volume, query)
        });
        volume.set_size(to_engine(max - min));
        query.set_collision_mask(mask);
        query.set_transform(Transform3D::IDENTITY.translated(to_engine(min.midpoint(max))));
        // The query stops silently at its limit, so a full answer is asked for again.
        let mut most = expected * 2 + 32;
        let mut hits = intersect(state, query, most);
        while hits.len() == most {
            most *= 4;
            hits = intersect(state, query, most);
        }
        found.extend(
            hits.iter_shared()
                .filter_map(|hit| InstanceId::try_from_i64(hit.get("collider_id")?.try_to().ok()?)),
        );
    }
}

fn intersect(state: &mut PhysicsDirectSpaceState3D, query: &Query, most: usize) -> Array<VarDictionary> {
    // Threaded physics queues a shape's new size, and a query does not wait for it. Reading it back does.
    PhysicsServer3D::singleton().shape_get_data(query.get_shape_rid());
    state.intersect_shape_ex(query).max_results(most as i32).done()
}
