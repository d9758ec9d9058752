//! A faction is a group that some profile has named as its own.

use super::group_source::GroupSource;
use crate::support::registry;
use crate::support::registry::BrainNode;
use enemy_ai_core::base::ids::TargetGroupId;
use godot::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};

fn factions() -> MutexGuard<'static, Vec<(TargetGroupId, String)>> {
    static FACTIONS: Mutex<Vec<(TargetGroupId, String)>> = Mutex::new(Vec::new());
    FACTIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn register(name: &str) -> TargetGroupId {
    let id = GroupSource::Group(name.into()).id();
    let mut factions = factions();
    if factions.iter().all(|known| known.0 != id) {
        factions.push((id, name.into()));
    }
    id
}

pub fn named(name: &str) -> Option<TargetGroupId> {
    factions().iter().find(|known| known.1 == name).map(|known| known.0)
}

/// A brain's profile decides for its body. Anyone else belongs to a faction by being in its group.
pub fn of(node: &Node) -> Option<TargetGroupId> {
    // A setter on another thread takes this lock while its profile is bound, so no profile is read under it.
    let any_exist = !factions().is_empty();
    let of_brain = || registry::children::<dyn BrainNode>(node).find_map(|brain| brain.dyn_bind().faction());
    let own = any_exist.then(of_brain).flatten();
    own.or_else(|| {
        let factions = factions();
        let joined = factions.iter().filter(|faction| node.is_in_group(&faction.1));
        // Every player is in the group "player", so a side that the game has chosen for one says more.
        joined.min_by_key(|faction| faction.1 == "player").map(|faction| faction.0)
    })
}
