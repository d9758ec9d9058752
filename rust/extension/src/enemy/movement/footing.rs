//! Keeps a body with its ground, when that moves or has no collision.

use crate::enemy::view::{NodeView, Rig};
use crate::runtime::WorldContext;
use glam::Vec3;

/// Within this many metres of the camera or its target, ground without collision is a trapdoor. Further off,
/// it is terrain whose collision is not loaded.
const TRAPDOOR_DISTANCE: f32 = 15.0;
/// It is one, too, if there is anything to land on within this many metres below.
const PIT_DEPTH: f32 = 30.0;

/// Before the body is read, in a tick in which some ground has moved.
pub fn ride(view: &NodeView, rig: &mut Rig, context: &mut WorldContext) {
    let (triangle, sim) = (view.agent.with(|agent| agent.triangle()), context.sim.clone());
    let map = context.map(&rig.map);
    let carried = sim.borrow().nav(map.id()).mesh().and_then(|mesh| map.ground().carry_on(mesh, triangle));
    if let Some(carried) = carried.filter(|_| !view.is_remote()) {
        rig.mover.ride(&carried, rig.glides);
    }
}

/// Whether a body with nothing under it should glide on the navmesh until there is.
#[cold]
pub fn should_hover(view: &NodeView, rig: &Rig, context: &mut WorldContext) -> bool {
    let feet = rig.body().feet();
    let is_near = |place: Vec3| place.distance(feet) < TRAPDOOR_DISTANCE;
    let may_hover = view.agent.among_actors(|agent, actors| {
        let target = agent.brain().target().and_then(|target| actors.living(target));
        agent.controller.mover.is_supported(feet) && !target.is_some_and(|target| is_near(target.origin))
    });
    may_hover == Some(true)
        && !view.space.viewpoint(&rig.body_node).is_some_and(is_near)
        && context.rays.is_clear(feet, feet - Vec3::Y * PIT_DEPTH, rig.mover.ground_mask())
}
