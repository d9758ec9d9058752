//! Makes a mesh's obstacles those that are wanted, with the fewest changes.

use enemy_ai_core::world::nav::mesh::{MeshEdit, NavMesh};
use enemy_ai_core::world::nav::obstacles::{Obstacle, ObstacleId};
use std::sync::atomic::{AtomicU64, Ordering};

pub(super) fn fresh_id() -> ObstacleId {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    ObstacleId(NEXT.fetch_add(1, Ordering::Relaxed))
}

pub(super) struct Placing<'a> {
    pub mesh: &'a NavMesh,
    pub edit: MeshEdit,
    /// Lent for its capacity.
    pub wanted: &'a mut Vec<ObstacleId>,
}

impl Placing<'_> {
    pub fn want(&mut self, id: ObstacleId, obstacle: &Obstacle) {
        self.wanted.push(id);
        if !self.mesh.obstacle(id).is_some_and(|placed| placed.is_like(obstacle)) {
            self.edit.set_obstacle(id, Some(obstacle.clone()));
        }
    }

    /// All that were not wanted go.
    pub fn finish(mut self) -> MeshEdit {
        self.wanted.sort_unstable();
        for id in self.mesh.obstacle_ids().filter(|id| self.wanted.binary_search(id).is_err()) {
            self.edit.set_obstacle(id, None);
        }
        self.wanted.clear();
        self.edit
    }
}
