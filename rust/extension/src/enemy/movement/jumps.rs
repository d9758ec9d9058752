//! The jumps round an enemy, for showing them. It works in the editor too, where no simulation runs.

use crate::enemy::view::NodeView;
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::nav::jumps::{JumpArc, Jumper, jumps_near};

/// Each with whether it can also be made the other way.
pub fn near(view: &NodeView, radius: f32) -> Option<Vec<(JumpArc, bool)>> {
    let body = view.body().filter(|body| body.is_in_tree())?;
    let (space, world, shape) = (body.space(), body.world()?, body.measure());
    let jumper =
        Jumper::new(&view.profile().config.motion, &shape, space.collision_mask(&body).unwrap_or(1))?;
    let mut rays = space.rays(world)?;
    rays.reach_space()
        .then(|| space.colliders_in(&body).into_iter().for_each(|own| rays.see_through(own)))?;
    let own_map = space.navigation_agent(&body).map(|agent| agent.map()).filter(|map| map.is_valid());
    let mut sim = Simulation::default();
    let id = sim.add_map();
    space.copy_map(world, own_map.unwrap_or_else(|| world.navigation_map()), id).update(&mut sim, 0.0, None);
    Some(jumps_near(sim.nav(id).mesh()?, jumper, shape.feet(body.origin()), radius, &mut *rays))
}
