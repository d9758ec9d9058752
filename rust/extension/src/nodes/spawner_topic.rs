//! An `EnemySpawner`, to the network.

use super::enemy_spawner::EnemySpawner;
use crate::network::{Listener, Topic};
use crate::spawner::{SpawnController, mirror};
use crate::support::convert::lookup;
use godot::prelude::*;

pub(super) struct SpawnerTopic(pub InstanceId);

impl SpawnerTopic {
    fn with(&self, work: impl FnOnce(&SpawnController, &Gd<EnemySpawner>)) {
        if let Some(node) = lookup(Some(self.0)) {
            work(&EnemySpawner::controller_of(&node), &node);
        }
    }
}

impl Topic for SpawnerTopic {
    fn publish(&self, listener: &mut Listener) {
        self.with(|controller, node| _ = mirror::publish(controller, node, listener));
    }

    fn receive(&self, bytes: &[u8]) {
        self.with(|controller, node| mirror::receive(controller, node, bytes));
    }

    fn start_over(&self, _: bool) {
        self.with(|controller, node| mirror::forget(controller, node));
    }
}
