//! The jumps round an enemy, for showing them. It works in the editor too, where no simulation runs.

use crate::enemy::view::NodeView;
use crate::space::MapKey;
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::nav::jumps::{JumpArc, Jumper, jumps_near};
use enemy_ai_core::world::nav::plan::Terrain;

/// Each with whether it can also be made the other way.
pub fn near(view: &NodeView, radius: f32) -> Option<Vec<(JumpArc, bool)>> {
    let body = view.body().filter(|body| body.is_in_tree())?;
    let (space, world, shape) = (body.space(), body.world()?, body.measure());
    let mask = space.collision_mask(&body).unwrap_or(1);
    let jumper = Jumper::new(&view.profile().config.motion, &shape, mask)?;
    let mut rays = space.rays(world)?;
    rays.reach_space()
        .then(|| space.colliders_in(&body).into_iter().for_each(|own| rays.see_through(own)))?;
    let own_map = space.navigation_agent(&body).map(|agent| agent.map()).filter(|map| map.is_valid());
    let mut sim = Simulation::default();
    let id = sim.add_map();
    let map = own_map.unwrap_or_else(|| world.navigation_map());
    let key = MapKey::new(map, space.silhouette(Some(&body), shape.radius), mask, || Terrain::Floors);
    space.copy_map(world, key, id).update(&mut sim, 0.0, None);
    Some(jumps_near(sim.nav(id).mesh()?, jumper, shape.feet(body.origin()), radius, &mut *rays))
}
