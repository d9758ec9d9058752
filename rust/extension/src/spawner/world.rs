//! The spawner's one way to the runtime of its world: navigation, the crowd and physics.

use super::fit::Fit;
use crate::runtime;
use crate::space::{MapKey, Rays, Spatial};
use crate::support::convert::actor_id;
use enemy_ai_core::base::math::Bounds;
use enemy_ai_core::spawn::{SpawnLevel, SpawnProbe};
use glam::Vec3;
use godot::prelude::*;

/// Keeps the copy of the navigation map current while there are no enemies.
pub(super) fn keep_awake(spawner: &Spatial) {
    if let Some(world) = spawner.world() {
        // Where each kind of body has its own, the first of that kind makes it.
        runtime::with_world(world, |context| {
            if !world.space.is_flat() {
                context.map(&world.usual_map());
            }
        });
    }
}

/// Takes a body out of every brain's memory.
pub(super) fn forget(body: InstanceId) {
    runtime::for_each_world(move |context| context.sim.borrow_mut().forget_actor(actor_id(body)));
}

/// Lends the level round a spawner that is in the tree. `None` while the runtime is busy.
pub(super) fn with_level<R>(
    spawner: &Spatial,
    (fit, area): (&Fit, Bounds),
    players: &[Spatial],

    work: impl FnOnce(SpawnLevel) -> R,
) -> Option<R> {
    let world = spawner.world()?;
    runtime::with_world(world, |context| {
        context.rays.reach_space();
        // Rays see through whoever is watched, and a player must not count as cover.
        players.iter().for_each(|player| context.watch(player.instance_id()));
        let map = fit.map.filter(|map| world.space.has_map(*map)).unwrap_or(world.navigation_map());
        let key = MapKey { map, traveller: fit.traveller.clone() };
        context.cover(&key, area);
        let (sim, map) = (context.sim.clone(), context.map(&key));
        let mut sim = sim.borrow_mut();
        let (nav, crowd) = sim.nav_and_crowd(map.id());
        map.drop_past_level(nav);
        let missing_for = map.missing_for();
        work(SpawnLevel::new(nav, crowd, &mut Probe { rays: &mut *context.rays, spawner }, missing_for))
    })
}

struct Probe<'a> {
    rays: &'a mut dyn Rays,

    spawner: &'a Spatial,
}

impl SpawnProbe for Probe<'_> {
    fn ground(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        Some(self.rays.ground(from, to, u32::MAX)?.0)
    }

    fn overlaps_capsule(&mut self, centre: Vec3, radius: f32, height: f32) -> bool {
        self.rays.overlaps_capsule(centre, radius, height)
    }

    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool {
        self.rays.is_clear(from, to, mask)
    }

    fn camera_position(&self) -> Option<Vec3> {
        self.spawner.space().viewpoint(self.spawner)
    }

    fn is_in_frustum(&self, point: Vec3) -> bool {
        self.spawner.space().is_on_screen(self.spawner, point)
    }

    fn sees_over_walls(&self) -> bool {
        self.spawner.space().is_flat()
    }
}
