//! The walls that stop a game's rays and blasts on their way to a horde.

use super::view::HordeView;
use crate::runtime;
use crate::space::Rays;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::horde::Horde;
use glam::Vec3;

/// A blast is often on the very surface that a rocket has met. Its rays start this many metres further back,
/// so that they meet that surface only on their way in.
const SURFACE_MARGIN: f32 = 0.01;

pub struct BlastRays<'a>(pub &'a mut dyn Rays);

impl enemy_ai_core::world::rays::Rays for BlastRays<'_> {
    fn is_clear(&mut self, from: Vec3, to: Vec3, mask: u32) -> bool {
        self.0.wall(from - (to - from).normalize_or_zero() * SURFACE_MARGIN, to, mask).is_none()
    }
}

impl HordeView {
    /// Leaves those whom a blast at this point reaches.
    pub fn keep_exposed(&self, enemies: &mut Vec<EnemyId>, centre: Vec3) {
        if !enemies.is_empty() {
            self.with_walls(|horde, rays| {
                enemies.retain(|id| horde.is_exposed(*id, centre, &mut BlastRays(rays)))
            });
        }
    }

    pub fn wall_between(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.with_walls(|horde, rays| rays.wall(from, to, horde.navigation.collision_mask)).flatten()
    }

    fn with_walls<R>(&self, work: impl FnOnce(&Horde, &mut dyn Rays) -> R) -> Option<R> {
        runtime::with_world(self.node_in_tree()?.world()?, |context| {
            if !context.rays.reach_space() {
                context.warn_once(self.node_id, "a ray or a blast went through walls, because physics runs on a thread of its own and can be asked only in a physics frame. Call it from _physics_process.");
            }
            self.horde.with(|horde| work(horde, &mut *context.rays))
        })
    }
}
