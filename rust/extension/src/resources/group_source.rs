//! The groups and physics layers that profiles name, numbered for the core.

use enemy_ai_core::base::ids::TargetGroupId;
use std::sync::{LazyLock, Mutex, PoisonError};

#[derive(Clone, Debug, PartialEq)]
pub enum GroupSource {
    Group(String),
    /// From 1 to 32, as the inspector numbers them.
    Layer(u32),
}

/// A group's id is its place in this list. Profiles are also loaded on other threads.
static GROUPS: LazyLock<Mutex<Vec<GroupSource>>> =
    LazyLock::new(|| Mutex::new(vec![GroupSource::Group("player".into())]));

impl GroupSource {
    pub(super) fn id(self) -> TargetGroupId {
        let mut groups = GROUPS.lock().unwrap_or_else(PoisonError::into_inner);
        let index = groups.iter().position(|known| *known == self).unwrap_or_else(|| {
            groups.push(self);
            groups.len() - 1
        });
        TargetGroupId(index as u32)
    }

    pub fn of(id: TargetGroupId) -> Self {
        GROUPS.lock().unwrap_or_else(PoisonError::into_inner)[id.0 as usize].clone()
    }
}
