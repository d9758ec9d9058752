//! The horde that a spawner fills.

use super::instance::Fit;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::spawn::SpawnPoint;
use glam::Vec3;

/// None of these runs scripts.
pub trait Fillable {
    fn fit(&self) -> Fit;
    fn alive_count(&self) -> u32;
    fn living(&self) -> Vec<(EnemyId, Vec3)>;
    fn relocate(&self, id: EnemyId, feet: Vec3);
    fn add(&self, place: SpawnPoint);
    /// Its members know where their targets are, until the next call is overdue.
    fn hunt(&self);
}
