//! The jumps round an enemy, for showing them. It works in the editor too, where no simulation runs.

use crate::enemy::view::NodeView;
use crate::space::{self, MapKey};
use enemy_ai_core::sim::Simulation;
use enemy_ai_core::world::nav::jumps::{Jumper, jumps_near};
use glam::Vec3;

/// An arc is given as so many lines.
const ARC_STEPS: u8 = 16;

/// The points of each, and whether there is a way back.
pub fn near(view: &NodeView, radius: f32) -> Option<Vec<(Vec<Vec3>, bool)>> {
    let body = view.body().filter(|body| body.is_in_tree())?;
    let (space, world, shape) = (body.space(), body.world()?, body.measure());
    let (mask, profile) = (space.collision_mask(&body).unwrap_or(1), view.profile());
    let motion = Some(&profile.config.motion).filter(|motion| motion.jumps())?;
    let own_map = space.navigation_agent(&body).map(|agent| agent.map()).filter(|map| map.is_valid());
    let mut sim = Simulation::default();
    let id = sim.add_map();
    let traveller =
        space::traveller((space.silhouette(Some(&body), shape.radius), shape), mask, motion, || None);
    let key = MapKey { map: own_map.unwrap_or_else(|| world.navigation_map()), traveller };
    let mut copy = space.copy_map(world, key, id);
    copy.update(&mut sim, 0.0, None);
    if sim.nav(id).awaits_ledges() {
        copy.catch_up_with_volumes(&mut sim);
    }
    if let Some(ledges) = sim.nav(id).ledges() {
        return Some(ledges.jumps_near(body.origin(), radius));
    }
    let (mut rays, jumper) = (space.rays(world)?, Jumper::new(motion, &shape, mask)?);
    rays.reach_space()
        .then(|| space.colliders_in(&body).into_iter().for_each(|own| rays.see_through(own)))?;
    let found =
        jumps_near(sim.nav(id).mesh()?, jumper, shape.feet(body.origin()), radius, &mut *rays).into_iter();
    let shares = (0..=ARC_STEPS).map(|step| f32::from(step) / f32::from(ARC_STEPS));
    Some(
        found
            .map(|(arc, two_way)| (shares.clone().map(|share| arc.point(share)).collect(), two_way))
            .collect(),
    )
}
