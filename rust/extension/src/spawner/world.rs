//! The spawner's one way to the runtime of its world: navigation, the crowd and physics.

use crate::runtime;
use crate::space::{Rays, Spatial};
use crate::support::convert::actor_id;
use enemy_ai_core::spawn::{SpawnLevel, SpawnProbe};
use glam::Vec3;
use godot::prelude::*;

/// Keeps the copy of the navigation map current while there are no enemies.
pub(super) fn keep_awake(spawner: &Spatial) {
    if let Some(world) = spawner.world() {
        runtime::with_world(world, |context| _ = context.map(world.navigation_map()));
    }
}

/// Takes a body out of every brain's memory.
pub(super) fn forget(body: InstanceId) {
    runtime::for_each_world(move |context| context.sim.borrow_mut().forget_actor(actor_id(body)));
}

/// Lends the level round a spawner that is in the tree. `None` while the runtime is busy.
pub(super) fn with_level<R>(
    spawner: &Spatial,
    map: Option<Rid>,
    players: &[Spatial],

    work: impl FnOnce(SpawnLevel) -> R,
) -> Option<R> {
    let world = spawner.world()?;
    let camera = spawner.space().camera(spawner);
    runtime::with_world(world, |context| {
        context.rays.reach_space();
        // Rays see through whoever is watched, and a player must not count as cover.
        players.iter().for_each(|player| context.watch(player.instance_id()));
        let map = map.filter(|map| world.space.has_map(*map));
        let (sim, map) = (context.sim.clone(), context.map(map.unwrap_or(world.navigation_map())));
        let mut sim = sim.borrow_mut();
        let (nav, crowd) = sim.nav_and_crowd(map.id());
        map.drop_past_level(nav);
        let missing_for = map.missing_for();
        work(SpawnLevel::new(nav, crowd, &mut Probe { rays: &mut *context.rays, camera }, missing_for))
    })
}

struct Probe<'a> {
    rays: &'a mut dyn Rays,

    camera: Option<Spatial>,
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
        self.camera.as_ref().map(Spatial::origin)
    }

    fn is_in_frustum(&self, point: Vec3) -> bool {
        self.camera.as_ref().is_some_and(|camera| camera.space().is_on_screen(camera, point))
    }
}
