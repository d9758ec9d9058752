//! Whom a spawner is fair to, and paces itself by.

use super::brain::health_of;
use crate::space;
use crate::space::Spatial;
use crate::support::convert::actor_id;
use enemy_ai_core::spawn::PlayerStatus;
use godot::prelude::*;

/// Its `target`, or else the members of the group `player` in its world. The spawner must be in the tree.
pub(super) fn find(spawner: &Spatial, target: Option<InstanceId>) -> Vec<Spatial> {
    let group = || spawner.world().into_iter().flat_map(space::World::players).collect();
    let mut players: Vec<Spatial> = space::find(target).map_or_else(group, |target| vec![target]);
    players.retain(|player| player.position().is_some() && player.world() == spawner.world());
    players
}

pub(super) fn status(player: &Spatial) -> PlayerStatus {
    PlayerStatus::new(actor_id(player.instance_id()), player.origin(), health_of(player))
}
