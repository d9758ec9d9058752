//! A faction is a group that some profile has named as its own.

use super::pool_source::PoolSource;
use enemy_ai_core::ids::TargetGroupId;
use godot::prelude::*;
use std::sync::{Mutex, PoisonError};

static FACTIONS: Mutex<Vec<(TargetGroupId, String)>> = Mutex::new(Vec::new());

pub(super) fn register(name: &str) -> TargetGroupId {
    let id = PoolSource::Group(name.into()).id();
    let mut factions = FACTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    if factions.iter().all(|known| known.0 != id) {
        factions.push((id, name.into()));
    }
    id
}

/// A brain's profile decides for its body. Anyone else belongs to a faction by being in its group.
pub fn of(node: &Node) -> Option<TargetGroupId> {
    let factions = FACTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    let own = (!factions.is_empty()).then(|| crate::pawn::Pawn::on(node)?.faction()).flatten();
    own.or_else(|| factions.iter().find(|faction| node.is_in_group(&faction.1)).map(|faction| faction.0))
}
