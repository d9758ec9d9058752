//! The spawner's one way to the runtime of its `World3D`: navigation, the crowd and physics.

use crate::runtime;
use crate::space::d3::Rays;
use crate::support::convert::{actor_id, to_core, to_engine};
use enemy_ai_core::perception::Rays as _;
use enemy_ai_core::spawn::{SpawnLevel, SpawnProbe};
use glam::Vec3;
use godot::classes::{Camera3D, CapsuleShape3D, NavigationServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

/// Keeps the copy of the navigation map current while there are no enemies.
pub(super) fn keep_awake(spawner: &Node3D) {
    if let Some(world) = spawner.get_world_3d() {
        runtime::with_world(&world, |context| _ = context.map(world.get_navigation_map()));
    }
}

/// Takes a body out of every brain's memory.
pub(super) fn forget(body: InstanceId) {
    runtime::for_each_world(move |context| context.sim.borrow_mut().forget_actor(actor_id(body)));
}

/// Lends the level round a spawner that is in the tree. `None` while the runtime is busy.
pub(super) fn with_level<R>(
    spawner: &Node3D,
    map: Option<Rid>,
    players: &[Gd<Node3D>],
    capsule: &mut CapsuleQuery,
    work: impl FnOnce(SpawnLevel) -> R,
) -> Option<R> {
    let world = spawner.get_world_3d()?;
    let camera = spawner.get_viewport().and_then(|viewport| viewport.get_camera_3d());
    runtime::with_world(&world, |context| {
        context.rays.reach_space();
        // Rays see through whoever is watched, and a player must not count as cover.
        players.iter().for_each(|player| context.watch(player.instance_id()));
        let map = map.filter(|map| NavigationServer3D::singleton().get_maps().contains(*map));
        let (sim, map) = (context.sim.clone(), context.map(map.unwrap_or(world.get_navigation_map())));
        let mut sim = sim.borrow_mut();
        let (nav, crowd) = sim.nav_and_crowd(map.id);
        map.drop_past_level(nav);
        let missing_for = map.missing_for;
        work(SpawnLevel::new(
            nav,
            crowd,
            &mut Probe { rays: &mut context.rays, capsule, camera },
            missing_for,
        ))
    })
}

/// Kept from one question to the next, since most are about the same size.
#[derive(Default)]
pub(super) struct CapsuleQuery(Option<([f32; 2], Gd<PhysicsShapeQueryParameters3D>)>);

impl CapsuleQuery {
    fn sized(&mut self, radius: f32, height: f32) -> &mut Gd<PhysicsShapeQueryParameters3D> {
        self.0.take_if(|known| known.0 != [radius, height]);
        let (_, query) = self.0.get_or_insert_with(|| {
            let (mut query, mut capsule) =
                (PhysicsShapeQueryParameters3D::new_gd(), CapsuleShape3D::new_gd());
            capsule.set_radius(radius);
            capsule.set_height(height);
            query.set_shape(&capsule);
            ([radius, height], query)
        });
        query
    }
}

struct Probe<'a> {
    rays: &'a mut Rays,
    capsule: &'a mut CapsuleQuery,
    camera: Option<Gd<Camera3D>>,
}

impl SpawnProbe for Probe<'_> {
    fn ground(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        Some(self.rays.ground(from, to, u32::MAX)?.0)
    }

    fn overlaps_capsule(&mut self, centre: Vec3, radius: f32, height: f32) -> bool {
        let query = self.capsule.sized(radius, height);
        query.set_transform(Transform3D::IDENTITY.translated(to_engine(centre)));
        !self.rays.overlaps(query, 1).is_empty()
    }

    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool {
        self.rays.is_clear(from, to, mask)
    }

    fn camera_position(&self) -> Option<Vec3> {
        self.camera.as_ref().map(|camera| to_core(camera.get_global_position()))
    }

    fn is_in_frustum(&self, point: Vec3) -> bool {
        self.camera.as_ref().is_some_and(|camera| camera.is_position_in_frustum(to_engine(point)))
    }
}
