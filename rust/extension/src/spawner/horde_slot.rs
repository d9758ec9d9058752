//! The horde that a spawner fills.

use super::instance::Fit;
use enemy_ai_core::base::ids::EnemyId;
use enemy_ai_core::config::Variant;
use enemy_ai_core::spawn::SpawnPoint;
use glam::Vec3;
use std::sync::Arc;

/// None of these runs scripts.
pub trait Fillable {
    fn fit(&self) -> Fit;
    fn alive_count(&self) -> u32;
    fn living(&self) -> Vec<(EnemyId, Vec3)>;
    fn relocate(&self, id: EnemyId, feet: Vec3);
    fn add(&self, place: SpawnPoint, variant: Option<Arc<Variant>>);
    /// Whether more may come of those who have died.
    fn awaits_pieces(&self) -> bool;
    /// Its members know where their targets are, until the next call is overdue.
    fn hunt(&self);
}
