//! The groups and physics layers that profiles name, numbered for the core.

use enemy_ai_core::ids::TargetGroupId;
use std::sync::{LazyLock, Mutex, PoisonError};

#[derive(Clone, Debug, PartialEq)]
pub enum PoolSource {
    Group(String),
    /// From 1 to 32, as the inspector numbers them.
    Layer(u32),
}

/// A pool's id is its place in this list. Profiles are also loaded on other threads.
static POOLS: LazyLock<Mutex<Vec<PoolSource>>> =
    LazyLock::new(|| Mutex::new(vec![PoolSource::Group("player".into())]));

impl PoolSource {
    pub(super) fn id(self) -> TargetGroupId {
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        let index = pools.iter().position(|known| *known == self).unwrap_or_else(|| {
            pools.push(self);
            pools.len() - 1
        });
        TargetGroupId(index as u32)
    }

    pub fn of(id: TargetGroupId) -> Self {
        POOLS.lock().unwrap_or_else(PoisonError::into_inner)[id.0 as usize].clone()
    }
}
